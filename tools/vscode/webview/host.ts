// The webview's end of the line to the extension, which makes a run there look like the page's own.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Connection, ModelView, Update } from "../../../web/src/view/index.ts";
import type { Banner, FromPanel, Scene, ToPanel, ToRun } from "../src/messages.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

export const extension = acquireVsCodeApi();

export class RemoteConnection implements Connection {
  readonly model: ModelView;
  readonly run: number | null;
  private readonly listeners = new Set<(update: Update) => void>();
  private lastFrame: Update | undefined;

  constructor({ model, run }: Scene, before?: ModelView) {
    // The views keep their layout, zoom and selection for as long as the model is the same object.
    this.model = before && JSON.stringify(before) === JSON.stringify(model) ? before : model;
    this.run = run;
    // A frame that was sent before this document loaded would never be answered.
    this.tell({ type: "drawn" });
  }

  readonly send: Connection["send"] = (command) => this.tell({ type: "command", command });

  readonly subscribe: Connection["subscribe"] = (listener) => {
    this.listeners.add(listener);
    if (this.lastFrame) listener(this.lastFrame);
    return () => this.listeners.delete(listener);
  };

  receive(update: Update): void {
    if (update.type === "frame") {
      this.lastFrame = update;
      requestAnimationFrame(() => this.tell({ type: "drawn" }));
    }
    for (const listener of this.listeners) listener(update);
  }

  private tell(message: ToRun): void {
    if (this.run !== null) extension.postMessage({ type: "toRun", run: this.run, message });
  }
}

export interface Host {
  connection: RemoteConnection | null;
  banner: Banner | null;
  /** Where the platform's switch stands. */
  platform: boolean;
  switchPlatform(isOn: boolean): void;
}

export function useHost(): Host {
  const [connection, setConnection] = useState<RemoteConnection | null>(null);
  const [banner, setBanner] = useState<Banner | null>(null);
  const [platform, setPlatform] = useState(false);
  useLayoutEffect(() => {
    let current: RemoteConnection | null = null;
    const listen = ({ data }: MessageEvent<ToPanel>): void => {
      if (data.type === "update") current?.receive(data.update);
      if (data.type === "banner") setBanner(data.banner);
      if (data.type === "platform") setPlatform(data.isOn);
      if (data.type !== "scene") return;
      current = data.scene && new RemoteConnection(data.scene, current?.model);
      setConnection(current);
    };
    addEventListener("message", listen);
    extension.postMessage({ type: "ready" });
    return () => removeEventListener("message", listen);
  }, []);
  function switchPlatform(isOn: boolean): void {
    setPlatform(isOn);
    extension.postMessage({ type: "platform", isOn });
  }
  return { connection, banner, platform, switchPlatform };
}
