// The model as the compiler describes it, in engine/compile/code/typescript. Types and functions go by their numbers.
import type { Scalar } from "./engine.ts";

/** A record knows its type through this, so that `send` can tell which message it is. */
export const TYPE = Symbol("type");

export interface Type {
  kind: "bool" | "integer" | "float" | "string" | "duration" | "enum" | "record" | "array" | "list";
  name: string;
  size: number;
  /** An array's or a list's. */
  element: number;
  length: number;
  fields: Field[];
  /** An enum's. */
  values: string[];
  /** Beside them, unless each one's number is its position. */
  numbers?: number[];
  // `prepareTypes` works these out.
  isScalar: boolean;
  isNumber: boolean;
  holdsList: boolean;
  /** A record's brand and keys. A copy of it is quicker to make than a new object. */
  blank: Record<string, unknown>;
  /** flat_records.ts makes it. */
  flat?: FlatRecord | null;
}

/** `copy` and `push` do nothing unless they are given just the type's fields, each a finite number. */
export interface FlatRecord {
  copy(given: unknown): Record<string, unknown> | undefined;
  push(given: unknown): true | undefined;
  takeFrozen(): object;
}

export interface Field {
  name: string;
  type: number;
  offset: number;
}

export interface Port {
  name: string;
  isInput: boolean;
  /** 0 when it is no array. */
  length: number;
  sends: number[];
  receives: number[];
  /** The paths of the numbers that drive it, if it is an actuator's. */
  driven: string[];
}

export interface Component {
  name: string;
  /** `readOnly` says why, or is empty. */
  variables: { name: string; type: number; readOnly: string }[];
  ports: Port[];
  functions: number[];
  locks: string[];
  statistics: { name: string; isOverTime: boolean }[];
  /** Whole paths; empty for the machine's root. */
  states: string[];
}

export interface Signature {
  name: string;
  /** -1 for a top-level function. */
  component: number;
  /** -1 for none. */
  result: number;
  parameters: number[];
  hasWcet?: true;
}

/** What a name that a body uses stands for. */
export type Binding =
  | { kind: "api" | "field" | "builtIn"; name: string }
  | { kind: "library"; name: string; members: [string, Binding][] }
  | { kind: "type"; type: number }
  | { kind: "table"; name: string; table: number; axes: number }
  | { kind: "function"; callee: number }
  | { kind: "constant"; type: number; scalars: Scalar[] };

export interface Body {
  isAsync: boolean;
  bindings: Binding[];
  /** Takes the values of the bindings. */
  make(...values: unknown[]): (...parameters: unknown[]) => unknown;
}

export interface Model {
  /** Whether a body may leave something, such as a promise, where another can reach it. */
  usesGlobals: boolean;
  /** Whether any function has a wcet or runs `consume`. */
  takesTime?: true;
  /** Whether any body waits for a message, a condition or a lock. */
  awaits?: true;
  /** The names of a statistic's figures, in the engine's order. */
  figures: string[];
  types: Type[];
  components: Record<number, Component>;
  signatures: Record<number, Signature>;
  /** The names in `Math` that the engine computes, in its order. */
  maths: string[];
  bodies: Record<number, Body>;
}

export const model: Model = {
  usesGlobals: false,
  types: [],
  components: {},
  signatures: {},
  maths: [],
  figures: [],
  bodies: {},
};

/** The row of a table that is known to have it. */
export function row<T>(table: Record<number, T>, index: number): T {
  return table[index] as T;
}

export function typeAt(index: number): Type {
  return row(model.types, index);
}
