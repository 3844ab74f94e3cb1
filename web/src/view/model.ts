// What the views know of a model. It is constant plain data, so it can cross a message port.

import type { PlatformView } from "./platform.ts";

export type ValueType =
  | { kind: "bool" | "string" | "duration" }
  /** `min` and `max` are text because 64-bit limits do not fit a number. */
  | { kind: "integer"; name: string; min: string; max: string }
  | { kind: "float"; name: string }
  | { kind: "enum"; values: string[] }
  | { kind: "record"; fields: FieldView[] }
  /** A list holds up to `length` elements. */
  | { kind: "array" | "list"; length: number; element: ValueType };

export interface FieldView {
  name: string;
  type: ValueType;
  range?: [number, number];
  unit?: string;
}

export interface MessageView {
  name: string;
  fields: FieldView[];
}

export interface PortView {
  name: string;
  kind: "data" | "signal" | "physical";
  direction: "in" | "out" | "none";
  /** Of a physical port: the names of its connector's potentials and flows, as `v, i`. Otherwise empty. */
  domain: string;
  /** The messages that a person may send to it, as indices into `ModelView.messages`. */
  accepts: number[];
}

export interface StateView {
  name: string;
  /** The shortest unique name, as the trace writes it. */
  label: string;
  kind: "state" | "parallel" | "choice" | "history" | "deep-history";
  final: boolean;
  /** -1 at the top level. */
  parent: number;
  initial: boolean;
}

export interface TransitionView {
  /** -1 for `*`. */
  source: number;
  /** -1 for an internal transition. */
  target: number;
  trigger: string;
  guard: string;
}

export interface MachineView {
  states: StateView[];
  transitions: TransitionView[];
}

export interface ValueView {
  /** Without the part's path: `state`, `count`, `rx.n`. */
  name: string;
  kind: "state" | "var" | "field" | "quantity" | "signal" | "output" | "source" | "param" | "statistic";
  isDuration: boolean;
}

export interface ComponentView {
  name: string;
  title: string;
  /** What a diagram draws for it. Empty for a box. */
  symbol: string;
  role: "component" | "sensor" | "actuator";
  ports: PortView[];
  values: ValueView[];
  machine: MachineView | null;
}

export interface PartView {
  /** The whole path: `board.mcu`. */
  name: string;
  title: string;
  /** -1 for a part of the system itself. */
  parent: number;
  component: number;
}

/** A part, and one of its component's ports. */
export type Endpoint = [part: number, port: number];

export interface WireView {
  kind: "link" | "delegation" | "signal" | "join";
  from: Endpoint;
  to: Endpoint;
  /** Its bus, latency, jitter and so on, in words. */
  detail: string;
  /** A link's number, by which a frame says that it is cut. */
  link?: number;
}

export interface ModelView {
  system: string;
  title: string;
  seed: string;
  end: number;
  /** The nanoseconds that one second shows at 1×, and where that figure comes from. */
  pace: { ns: number; reason: string };
  /** True when the run replays recorded readings and takes no inputs. */
  readOnly: boolean;
  /** True when values move between events. */
  hasNetwork: boolean;
  /** True when a body may wait for something other than time, or a state may defer a message. */
  hasWaits: boolean;
  /** True when frames have a plant's world to draw. */
  hasWorld: boolean;
  platform: PlatformView;
  notSimulated: { at: string; text: string }[];
  messages: MessageView[];
  components: ComponentView[];
  parts: PartView[];
  wires: WireView[];
  pushable: string[];
  defaultPlots: string[];
}
