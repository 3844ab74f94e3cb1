// The playground's entry: opens the model of the address or of the last visit, and mounts the views.

// First, so that the compiler is unpacked in its worker while the rest starts.
import "./compiler/thread.ts";
import { render } from "preact";
import { element, showFailure } from "../page.ts";
import { createEditorApi } from "./api.ts";
import { Desk } from "./desk.ts";
import { fromAddress, fromLastVisit } from "./keeper.ts";
import { bareAddress } from "./storage/link.ts";
import { Playground } from "./views/playground.tsx";

const desk = new Desk();

/** A link that is refused leaves what is open as it is. */
async function openAddress(): Promise<void> {
  let refusal = "";
  const opening = await fromAddress().catch((error: Error) => {
    refusal = `This link ${error.message}`;
    history.replaceState(history.state, "", bareAddress());
  });
  if (opening || !desk.documents.shown) desk.open(opening || fromLastVisit());
  if (refusal) desk.say({ tone: "error", text: refusal });
}

async function start(): Promise<void> {
  await openAddress();
  addEventListener("hashchange", openAddress);
  render(<Playground desk={desk} />, element("playground"));
}

window.archeEditor = createEditorApi(desk, start().catch(showFailure));
