// The language services inside CodeMirror: completion, hover, and the marks of problems with their fixes.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { completionKind, type ShownProblem } from "../../../../web/language/presentation.ts";
import type { Fix, Completion as Item } from "../../../../web/language/types.ts";
import { compiler } from "../compiler/thread.ts";
import type { Project } from "../project.ts";
import { changesOf, cursorAt, offsetOf, rangeOf } from "./positions.ts";

/** All of it is set as text, since a model may be a stranger's. */
function card(entries: { summary: string; documentation: string }[]): HTMLElement {
  const element = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const holder = Object.assign(document.createElement("div"), { className: "code-card" });
  for (const { summary, documentation } of entries) {
    holder.append(element("pre", summary));
    if (documentation) holder.append(element("p", documentation.replace(/(?<!\n)\n(?!\n)/g, " ")));
  }
  return holder;
}

function optionOf(item: Item, position: number, asked: Text): Completion {
  const { label, text, detail, documentation, alsoEdits } = item;
  return {
    label,
    type: completionKind(item).toLowerCase(),
    detail: item.alsoEdits.length > 0 ? detail.replace(/:.*/s, "") : item.kind,
    info: detail ? () => card([{ summary: detail, documentation }]) : undefined,
    boost: Math.max(20 - position, -20) / 2 - (alsoEdits.length > 0 ? 10 : 0),
    apply(view, completion, from, to) {
      // What has been typed since lies after the name's start, and an import before it.
      const changes = view.state.changes([{ from, to, insert: text }, ...changesOf(asked, alsoEdits)]);
      view.dispatch({
        changes,
        selection: { anchor: changes.mapPos(to, 1) },
        annotations: pickedCompletion.of(completion),
        userEvent: "input.complete",
      });
      if (item.kind === "property") setTimeout(() => startCompletion(view));
    },
  };
}

export function assistance(path: string, project: () => Project): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/([\p{L}_][\p{L}\p{N}_-]*|[^.]\.)$/u)) return null;
    const { doc } = context.state;
    const { typed, items } = await compiler.complete(project(), cursorAt(path, doc, context.pos));
    const options = items.map((item, position) => optionOf(item, position, doc));
    return { from: offsetOf(doc, typed.start), options, validFor: /^[\p{L}\p{N}_]*$/u };
  }

  return [
    autocompletion({
      override: [(context) => complete(context).catch(() => null)],
      icons: false,
      defaultKeymap: false,
    }),
    hoverTooltip(async ({ state: { doc } }, offset) => {
      const found = await compiler.describe(project(), cursorAt(path, doc, offset)).catch(() => undefined);
      if (!found?.meanings.length) return null;
      const { from, to } = rangeOf(doc, found.name);
      return { pos: from, end: to, above: true, create: () => ({ dom: card(found.meanings) }) };
    }),
  ];
}

const SEVERITIES = { error: "error", warning: "warning", note: "info", hint: "hint" } as const;

export function markOf(text: Text, problem: ShownProblem, applyFix: (fix: Fix) => void): Diagnostic {
  return {
    ...rangeOf(text, problem),
    severity: SEVERITIES[problem.severity],
    message: problem.message,
    actions: problem.fixes?.map((fix) => ({ name: fix.title, apply: () => applyFix(fix) })),
  };
}
