// The one script that the page carries as plain text. It unpacks the player and the engine, and runs the player.

import { showFailure, unpack } from "./page.ts";

async function boot(): Promise<void> {
  const style = document.createElement("style");
  const script = document.createElement("script");
  script.type = "module";
  [style.textContent, script.textContent, window.archeEngine] = await Promise.all([
    unpack("arche-styles").text(),
    unpack("arche-player").text(),
    unpack("arche-engine").arrayBuffer(),
  ]);
  document.head.append(style, script);
}

boot().catch(showFailure);
