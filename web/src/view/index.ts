// The part of this package that views may import: plain data, and no engine.

export type { FaultKind, Pace, Payload, TraceEvent, Value, Vector } from "../types.ts";
export type * from "./command.ts";
export * from "./conventions.ts";
export type * from "./experiments.ts";
export type * from "./frame.ts";
export * from "./lifelines.ts";
export type * from "./model.ts";
export * from "./numbers.ts";
export * from "./paces.ts";
export * from "./platform.ts";
export type * from "./plots.ts";
export * from "./time.ts";
export * from "./words.ts";
export type * from "./world.ts";
