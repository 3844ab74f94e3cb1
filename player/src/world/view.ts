// The 3D view: a picture of a plant's world, and what it says when there is nothing to draw. It is loaded
// apart from the player, so it uses none of that one's components.

import type { Connection } from "../../../web/src/view/index.ts";
import { Dragging } from "./dragging.ts";
import type { Switches, WorldView } from "./panel.tsx";
import { Picture } from "./picture.ts";

const NO_WEBGL =
  "This browser has no WebGL 2, or it is switched off, so the world cannot be drawn. The run goes on as usual.";

export class View implements WorldView {
  private readonly canvas = Object.assign(document.createElement("canvas"), {
    role: "img",
    ariaLabel: "The world, in 3D",
  });
  private readonly message = Object.assign(document.createElement("p"), { className: "world-message", role: "status" });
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
    holder.append(this.canvas);
  }

  follow(connection: Connection): () => void {
    const { picture } = this;
    this.connection = connection;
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

  set({ Contacts, Rays, Follow }: Switches): void {
    const { picture } = this;
    if (!picture) return;
    picture.shows = { solid: true, contact: Contacts, ray: Rays };
    // A camera that followed a dragged body would move the pointer's place on with it, for ever.
    picture.isFollowing = () => Follow && !this.dragging?.isHolding;
    picture.redraw();
  }

  zoom(factor: number): void {
    this.picture?.zoom(factor);
  }

  fit(): void {
    this.picture?.fit();
  }
}
