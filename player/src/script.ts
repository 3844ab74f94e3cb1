// The entry of the page's second script, which is there only when the model has TypeScript.
import { createScriptHost } from "../../web/src/script/host.ts";

declare global {
  interface Window {
    archeScriptHost?: typeof createScriptHost;
  }
}

window.archeScriptHost = createScriptHost;
