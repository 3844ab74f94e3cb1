// The page's entry: starts the engine on the model that the page carries, and joins the player to it.

import createRuntime from "arche-runtime";
import { type ArcheSim, type Clock, Engine, Session, Simulator } from "../../web/src/index.ts";
import { mountPlayer } from "./app.tsx";

declare global {
  interface Window {
    archeSim: ArcheSim;
  }
}

const screenClock: Clock = {
  now: () => performance.now(),
  nextFrame: (callback) => requestAnimationFrame(callback),
};

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`its element #${id} is missing`);
  return found;
}

/** The bytes that an element holds compressed, in base64. */
function unpack(id: string): Promise<ArrayBuffer> {
  const packed = atob(element(id).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start(): Promise<void> {
  // Left to itself the loader would make an address from the page's, which a frame given as text does not have.
  const runtime = await createRuntime({ wasmBinary: await unpack("arche-engine"), locateFile: (name) => name });
  const engine = new Engine(runtime, element("arche-program").textContent, element("arche-setup").textContent);
  const simulator = new Simulator(engine, screenClock);
  mountPlayer(new Session(simulator), element("player"));
  window.archeSim = simulator.api;
  window.dispatchEvent(new Event("archesim-ready"));
}

start().catch((error: unknown) => {
  const message = document.createElement("p");
  message.className = "failure";
  message.textContent = `This page could not start: ${error instanceof Error ? error.message : error}`;
  document.body.replaceChildren(message);
  throw error;
});
