// The 3D view: a picture of a plant's world, its switches, and what it says when there is nothing to draw. It is loaded
// apart from the player, so it uses none of that one's components.

import type { Connection, Shape } from "../../../web/src/view/index.ts";
import { Dragging } from "./dragging.ts";
import type { WorldView } from "./panel.tsx";
import { Picture } from "./picture.ts";

const NO_WEBGL =
  "This browser has no WebGL 2, or it is switched off, so the world cannot be drawn. The run goes on as usual.";
const ZOOM_STEP = 1.3;

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class View implements WorldView {
  private readonly canvas = element("canvas", { role: "img", ariaLabel: "The plant's world, in 3D" });
  private readonly message = element("p", { className: "world-message", role: "status" });
  private readonly hint = element("p", { className: "world-hint" });
  private readonly picture: Picture | undefined;
  private readonly dragging: Dragging | undefined;
  private connection: Connection | undefined;

  constructor(holder: HTMLElement) {
    const context = this.canvas.getContext("webgl2", { antialias: true });
    holder.append(this.message);
    if (!context) {
      this.message.textContent = NO_WEBGL;
      return;
    }
    const picture = new Picture(this.canvas, context);
    this.picture = picture;
    this.dragging = new Dragging(this.canvas, {
      camera: picture.camera,
      pushable: () => (this.connection?.model.readOnly ? undefined : picture.bodies),
      send: (command) => this.connection?.send(command),
    });
    holder.append(this.canvas, this.tools(picture), this.hint);
  }

  follow(connection: Connection): () => void {
    const { picture } = this;
    this.connection = connection;
    this.hint.textContent = connection.model.readOnly ? "Drag to turn the view" : "Drag a body to push it";
    const unsubscribe = connection.subscribe((update) => {
      if (update.type === "scenery") picture?.setScenery(update.scenery);
      if (update.type !== "frame" || !update.frame.world) return;
      const { world } = update.frame;
      const text = world.fault ?? (picture ? "" : NO_WEBGL);
      if (this.message.textContent !== text) this.message.textContent = text;
      picture?.show(world);
    });
    if (picture) connection.send({ type: "scenery" });
    return unsubscribe;
  }

  close(): void {
    this.connection = undefined;
    this.dragging?.release();
    this.picture?.close();
  }

  private tools(picture: Picture): HTMLElement {
    const button = (text: string, title: string, onclick: () => void): HTMLElement =>
      element("button", { type: "button", title, ariaLabel: title, onclick }, text);
    const checkbox = (checked: boolean): HTMLInputElement =>
      element("input", { type: "checkbox", checked, onchange: () => picture.redraw() });
    const showing = (role: Shape["role"]): HTMLInputElement =>
      Object.assign(checkbox(true), { oninput: () => picture.hidden.delete(role) || picture.hidden.add(role) });
    const following = checkbox(false);
    // A camera that followed a dragged body would move the pointer's place on with it, for ever.
    picture.isFollowing = () => following.checked && !this.dragging?.isHolding;
    return element(
      "div",
      { className: "world-tools" },
      element("label", {}, showing("contact"), "Contacts"),
      element("label", {}, showing("ray"), "Rays"),
      element("label", { title: "Keep what moves in the middle" }, following, "Follow"),
      button("−", "Zoom out of the world", () => picture.zoom(1 / ZOOM_STEP)),
      button("+", "Zoom in on the world", () => picture.zoom(ZOOM_STEP)),
      button("Fit", "Fit the world", () => picture.fit()),
    );
  }
}
