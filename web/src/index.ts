// The simulator over the WebAssembly engine. Nothing here touches a DOM.

export { Engine } from "./engine.ts";
export type { Runtime, RuntimeFactory } from "./runtime.ts";
export { Session } from "./session.ts";
export { type Clock, Simulator } from "./simulator.ts";
export type * from "./types.ts";
