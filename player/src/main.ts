// The page's entry: starts the engine on the model that the page carries, and joins the player to it.

import createRuntime from "arche-runtime";
import { type ArcheSim, type Clock, Engine, Session, Simulator } from "../../web/src/index.ts";
import { watchablePace } from "../../web/src/view/index.ts";
import { mountPlayer } from "./app.tsx";
import { carried, element, showFailure, unpack } from "./page.ts";
import { unpackModule } from "./xz.ts";

declare global {
  interface Window {
    archeSim: ArcheSim;
  }
}

const screenClock: Clock = {
  now: () => performance.now(),
  nextFrame: (callback) => requestAnimationFrame(callback),
};

async function start(): Promise<void> {
  const loading = window.archeMujoco?.().then((make) => make(carried("arche-world")));
  // Left to itself the loader would make an address from the page's, which a frame given as text does not have.
  const runtime = await createRuntime({
    wasmBinary: await unpackModule(carried("arche-engine")),
    locateFile: (name) => name,
    scriptHost: await window.archeScriptHost?.(await unpack(carried("arche-quickjs")).arrayBuffer()),
  });
  // An MJCF that MuJoCo refuses ends the run at 0, with the reason.
  runtime.world = (await loading)?.world;
  const engine = new Engine(runtime, carried("arche-program"), carried("arche-setup"));
  const simulator = new Simulator(engine, screenClock);
  mountPlayer(new Session(simulator), element("player"));
  if (engine.native.autoplays()) {
    if (!engine.model.hasWorld) simulator.setPace(watchablePace(engine.model));
    simulator.play();
  }
  window.archeSim = simulator.api;
  window.dispatchEvent(new Event("archesim-ready"));
}

start().catch(showFailure);
