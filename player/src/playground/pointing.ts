// Joins the run's views to the text: a click on a thing finds its place, and a cursor finds the things at its place.

import { ChangeSet, type Text } from "@codemirror/state";
import type { ComponentPlaces } from "../../../web/language/types.ts";
import type { Place } from "../../../web/package/types.ts";
import type { ModelView, TraceRow } from "../../../web/src/view/index.ts";
import { componentOf } from "../shell/parts.ts";
import { type Range, rangeOf } from "./editor/positions.ts";

/** Numbered as in the ModelView. A state or a transition is that of the first of the parts. */
export interface Lit {
  parts: number[];
  state?: number;
  transition?: number;
}

export class Pointing {
  /** The text of each file that the run was built from, and the edits since. */
  private readonly files = new Map<string, { text: Text; since: ChangeSet }>();
  private readonly byComponent = new Map<number, ComponentPlaces>();

  constructor(
    private readonly model: ModelView,
    private readonly sourceMap: ComponentPlaces[],
    texts: [string, Text][],
  ) {
    for (const [path, text] of texts) this.files.set(path, { text, since: ChangeSet.empty(text.length) });
    const byFirstPart = new Map(sourceMap.map((places) => [places.firstPart, places]));
    for (const { name, component } of model.parts) {
      const places = byFirstPart.get(name);
      if (places) this.byComponent.set(component, places);
    }
  }

  /** The run may be old, so its places follow the edits. With no changes, the file is another one now. */
  edited(path: string, changes: ChangeSet | undefined): void {
    const file = this.files.get(path);
    if (file && changes) file.since = file.since.compose(changes);
    else this.files.delete(path);
  }

  /** Where a place is now. Nothing for a file that the run was not built from, such as a library. */
  rangeOf(place: Place): Range | undefined {
    const file = this.files.get(place.file);
    if (!file) return undefined;
    const { from, to } = rangeOf(file.text, place);
    return { from: file.since.mapPos(from, 1), to: file.since.mapPos(to, -1) };
  }

  /** Its `part` line. */
  ofPart(part: number): Place | undefined {
    const { name = "", parent = -1 } = this.model.parts[part] ?? {};
    const own = name.replace(/.*\./, "").replace(/\[.*/, "");
    return this.placesOf(parent)?.parts.find((declared) => declared.name === own);
  }

  ofState(part: number, state: number): Place | undefined {
    return this.placesOf(part)?.states[state];
  }

  ofTransition(part: number, transition: number): Place | undefined {
    return this.placesOf(part)?.transitions[transition];
  }

  /** `causeAt` is the place of the body or the transition that wrote the row, as `file:line:column`, if that is known. */
  ofRow(row: TraceRow, causeAt: string | null | undefined): Place | undefined {
    const cause = this.placeAt(causeAt ?? "");
    const places = this.placesOf(row.part);
    if (row.kind === "error") return this.placeAt(row.text) ?? cause ?? this.ofPart(row.part);
    if (row.kind === "state") return this.ofStateChange(row, cause);
    if (row.part < 0 && row.to !== undefined)
      return this.ofPort(row.to, row.text.replace(/.*?→ /, "")) ?? this.ofPart(row.to);
    if (!places) return undefined;
    const port = this.ofPort(row.part, row.text);
    const outputs = places.outputs.filter(({ isLog, words }) =>
      isLog
        ? row.kind === "log" && words.every((piece) => row.text.includes(piece))
        : row.kind !== "log" && row.kind !== "ignored" && words.includes(row.label?.replace(/.*\./, "") ?? ""),
    );
    const onPort = outputs.filter(({ words }) => words.includes(port?.name ?? ""));
    const candidates = onPort.length > 0 ? onPort : outputs;
    return (
      (candidates.length === 1 ? candidates[0] : this.writerAmong(candidates, row, cause)) ??
      port ??
      cause ??
      this.ofPart(row.part)
    );
  }

  /** What the innermost declaration around a cursor stands for. */
  at(path: string, offset: number): Lit | undefined {
    const sizeAround = (place: Place): number => {
      const range = place.file === path ? this.rangeOf(place) : undefined;
      return range && range.from <= offset && offset <= range.to ? range.to - range.from : Infinity;
    };
    let best: { size: number; lit?: () => Lit } = { size: Infinity };
    const offer = (place: Place, lit: () => Lit): void => {
      if (sizeAround(place) < best.size) best = { size: sizeAround(place), lit };
    };
    const partsWhere = (test: (part: number) => boolean): number[] => [...this.model.parts.keys()].filter(test);
    for (const places of this.sourceMap) {
      const parts = (): number[] => partsWhere((part) => this.placesOf(part) === places);
      offer(places, () => ({ parts: parts() }));
      for (const place of places.parts)
        offer(place, () => ({ parts: partsWhere((part) => this.ofPart(part) === place) }));
      for (const [state, place] of places.states.entries()) offer(place, () => ({ parts: parts(), state }));
      for (const [transition, place] of places.transitions.entries())
        offer(place, () => ({ parts: parts(), transition }));
    }
    return best.lit?.();
  }

  /** -1 is the system. */
  private placesOf(part: number): ComponentPlaces | undefined {
    return part < 0 ? this.sourceMap[0] : this.byComponent.get(this.model.parts[part]?.component ?? -1);
  }

  /** `text` starts with the port's path. */
  private ofPort(part: number, text: string): (Place & { name: string }) | undefined {
    const name = /^\.([\p{L}\p{N}_]+)/u.exec(text.slice(this.model.parts[part]?.name.length))?.[1];
    return this.placesOf(part)?.ports.find((port) => port.name === name);
  }

  private ofStateChange(row: TraceRow, cause: Place | undefined): Place | undefined {
    const { states = [], transitions = [] } = this.placesOf(row.part) ?? {};
    const taken = cause && transitions.find((place) => this.holds(place, cause));
    const [now, before] = [row.label, row.was].map((leaves) => leaves?.split(", ") ?? []);
    const labels = componentOf(this.model, row.part).machine?.states.map(({ label }) => label) ?? [];
    const entered = now?.find((label) => !before?.includes(label)) ?? now?.[0];
    return taken ?? states[labels.indexOf(entered ?? "")];
  }

  /** Of several statements that could have written a row: the one in the cause, or in the state that it led to. */
  private writerAmong(candidates: Place[], row: TraceRow, cause: Place | undefined): Place | undefined {
    if (!cause) return undefined;
    const { states = [], transitions = [] } = this.placesOf(row.part) ?? {};
    const taken = transitions.findIndex((place) => this.holds(place, cause));
    const { source = -1, target = -1 } = componentOf(this.model, row.part).machine?.transitions[taken] ?? {};
    for (const around of [transitions[taken], states[target], states[source]]) {
      const inside = around && candidates.find((place) => this.holds(around, place));
      if (inside) return inside;
    }
    return taken >= 0
      ? undefined
      : candidates.find(({ file, start }) => file === cause.file && start.line >= cause.start.line);
  }

  private holds(outer: Place, inner: Place): boolean {
    const [around, inside] = [this.rangeOf(outer), this.rangeOf(inner)];
    return outer.file === inner.file && !!around && !!inside && around.from <= inside.from && inside.from < around.to;
  }

  /** The first place that a text names in one of the files. */
  private placeAt(text: string): Place | undefined {
    for (const file of [...this.files.keys()].sort((a, b) => b.length - a.length)) {
      const at = text.indexOf(`${file}:`);
      const [, line, column] = (at >= 0 && /^:(\d+):(\d+)/.exec(text.slice(at + file.length))) || [];
      const start = { line: Number(line), column: Number(column) };
      if (line) return { file, start, end: start };
    }
    return undefined;
  }
}
