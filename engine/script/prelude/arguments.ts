// Checks what a body hands to the API.
import { pushAll } from "./engine.ts";
import { flatRecordOf } from "./flat_records.ts";
import { model, TYPE, type Type } from "./model.ts";
import { type PortHandle, portHandles } from "./self.ts";
import { describe, flatten } from "./values.ts";

export function requireNumber(value: unknown, user: string): number {
  if (Number.isFinite(value)) return value as number;
  if (typeof value === "bigint") return Number(value);
  throw new TypeError(`${user} takes a finite number, not ${describe(value)}`);
}

/** Halves go away from zero, as in the action language. */
export function nearest(value: number): number {
  return value < 0 ? 0 - Math.round(-value) : Math.round(value);
}

export function delayOf(duration: unknown, verb = "wait"): number {
  const delay = nearest(requireNumber(duration, verb));
  if (delay < 0) throw new RangeError(`cannot ${verb} a negative time: ${delay}ns`);
  return delay;
}

export function typeOfMessage(message: unknown): Type {
  const type = (message as { [TYPE]?: Type } | undefined)?.[TYPE];
  if (type) return type;
  throw new TypeError(`expected a message, as in M({ k: v }), not ${describe(message)}`);
}

/** A message's name alone stands for one whose fields are zero. */
export function pushMessage(type: Type, message: unknown): void {
  if ((type.flat ?? flatRecordOf(type))?.push(message)) return;
  pushAll(flatten(type, typeof message === "function" ? {} : message, type.name));
}

/** The number of the message's type, which must be in that list of the port's. */
export function listed({ port }: PortHandle, list: "sends" | "receives", message: unknown): number {
  const type = typeOfMessage(message);
  const types = port[list];
  for (let i = 0; i < types.length; i++) if (model.types[types[i] as number] === type) return types[i] as number;
  throw new TypeError(`the port \`${port.name}\` does not list ${type.name}; add it to the port's \`${list}\``);
}

export function outPort(to: unknown, user: string): PortHandle {
  const handle = portHandles.get(to as object);
  if (!handle || handle.element < 0)
    throw new TypeError(`${user} takes one port, as in self.tx or self.tx[0], not ${describe(to)}`);
  if (handle.port.isInput) throw new TypeError(`\`${handle.port.name}\` is an in port; answer on it with \`reply\``);
  return handle;
}
