// The one script that the page carries as plain text. It unpacks the player and its styles, and runs the player.

import { carried, showFailure, unpack } from "./page.ts";

async function boot(): Promise<void> {
  const style = document.createElement("style");
  const script = document.createElement("script");
  [style.textContent, script.textContent] = await Promise.all([
    unpack(carried("arche-styles")).text(),
    unpack(carried("arche-player")).text(),
  ]);
  document.head.append(style, script);
}

boot().catch(showFailure);
