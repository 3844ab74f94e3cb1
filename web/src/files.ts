// The files that a run saves.

import type { Watched } from "./engine.ts";
import type { Input, Series, Value } from "./types.ts";
import { decimal } from "./view/index.ts";

/** One input a line, so that it can be edited and compared. */
export function inputsFile(inputs: Input[]): string {
  const lines = inputs.map((input) => `\n  ${JSON.stringify(input)}`);
  return `{ "format": 1, "inputs": [${lines.join(",")}\n] }\n`;
}

function cell(value: Value | undefined): string {
  if (typeof value !== "string") return value === undefined ? "" : String(value);
  // A spreadsheet would run text that starts like a formula.
  const inert = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A row for each time at which any series has a point. A cell is empty where its value is not known exactly. */
export function seriesFile(series: (Watched & Series)[]): string {
  const times = [...new Set(series.flatMap(({ t }) => t))].sort((a, b) => a - b);
  const columns = series.map(({ t, v, stepped, thinned }) => {
    let next = 0;
    return times.map((time) => {
      if (t[next] === time) return cell(v[next++]);
      const holds = !thinned && (stepped || v[next - 1] === v[next]);
      return holds ? cell(v[next - 1]) : "";
    });
  });
  const rows = times.map((time, row) => [decimal(time, 9), ...columns.map((column) => column[row])]);
  return [["t", ...series.map(({ name }) => cell(name))], ...rows].map((row) => `${row.join(",")}\n`).join("");
}
