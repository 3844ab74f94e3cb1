// Code of its own for each record that holds only numbers, as most messages do. QuickJS takes several times as long over
// a loop through the fields as over an object that is written out. Anything unusual is left to values.ts.
import { Ask, host } from "./engine.ts";
import { type FlatRecord, model, TYPE, type Type } from "./model.ts";

// Taken now, before a body could replace them.
const makeFunction = Function;
const { stringify } = JSON;
const helpers = { host, Object, keys: Object.keys, freeze: Object.freeze, BigInt, TYPE };

const MOST_FIELDS = 32;

function isFlat({ kind, fields }: Type): boolean {
  const isNumber = ({ name, type }: Type["fields"][number]): boolean =>
    name !== "__proto__" && (model.types[type] as Type).isNumber;
  return kind === "record" && fields.length <= MOST_FIELDS && fields.every(isNumber);
}

function sourceOf({ fields }: Type): string {
  const each = (write: (key: string, local: string) => string): string =>
    fields.map(({ name }, index) => write(stringify(name), `n${index}`)).join("");
  const readFields = `
    if (given?.constructor !== Object || keys(given).length !== ${fields.length}) return;
    ${each((key, n) => `const ${n} = given[${key}]; if (typeof ${n} !== "number" || ${n} - ${n} !== 0) return;`)}`;
  const record = `{${each((key, n) => `${key}: ${n},`)} [TYPE]: type}`;
  return `"use strict"; const { host, Object, keys, freeze, BigInt, TYPE } = helpers; return {
    copy(given) { ${readFields} return ${record}; },
    push(given) { ${readFields} ${each((_, n) => `host.request(${Ask.Push}, 0, 0, ${n});`)} return true; },
    takeFrozen() {
      ${each((_, n) => `let ${n} = host.request(${Ask.Take}, 0, 0, 0); if (typeof ${n} !== "number") ${n} = BigInt(${n});`)}
      return freeze(${record});
    },
  }`;
}

/** Null if the type is not flat. The code is made when it is first wanted, since most models use few of their types. */
export function flatRecordOf(type: Type): FlatRecord | null {
  if (type.flat === undefined)
    type.flat = isFlat(type) ? (makeFunction("helpers", "type", sourceOf(type))(helpers, type) as FlatRecord) : null;
  return type.flat;
}
