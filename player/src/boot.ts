// The one script that the page carries as plain text. It unpacks the player and runs it.

import { showFailure, unpack } from "./page.ts";

async function boot(): Promise<void> {
  const script = document.createElement("script");
  script.type = "module";
  script.textContent = await unpack("arche-player").text();
  document.head.append(script);
}

boot().catch(showFailure);
