// Colours and indentation. The language reserves no word, so which is a keyword is a guess from what follows it. Python and
// TypeScript bodies are handed to CodeMirror's own modes.

import {
  HighlightStyle,
  StreamLanguage,
  type StreamParser,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { typescript } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const FENCE = "```";
const INDENT = 2;
const wordsOf = (text: string): Set<string> => new Set(text.split(" "));
const IN_BOTH = "if then else and or not for in";
const MODEL_WORDS = wordsOf(
  `${IN_BOTH} import as const enum record message connector potential flow table fn component sensor actuator system extends ` +
    "param var persistent source quantity stat of lock out port part data signal sends receives handler on-receive symbol " +
    "states state initial parallel final pseudo choice history deep-history defer on when do on-enter on-exit equations " +
    "solver keyframe plant simulation active deployment thread cpu bus memory fault fmu frame test-plan case invariant at " +
    "within from to expect whenever every after set allow",
);
const ACTION_WORDS = wordsOf(
  `${IN_BOTH} let while loop break continue return send reply wait until consume goto log assert select recv call with within after`,
);
const FOREIGN: Record<string, StreamParser<unknown>> = { python, py: python, typescript, ts: typescript };

interface State {
  /** The language of the body that the text is in. */
  body: string | null;
  foreign: unknown;
  /** That of the next line in another language. The other modes count from the left margin, so they are not asked. */
  foreignIndent: number;
  inComment: boolean;
  /** How far the lines inside each open bracket or body are indented. */
  indents: number[];
  /** How many of those were open when the body began. */
  outside: number;
}

function readFence(stream: StringStream, state: State): string {
  const [, language] = stream.match(/^```(\w*)/) as RegExpMatchArray;
  if (state.body !== null) state.indents.length = state.outside;
  // A fence with a language opens the next body, so one that is left open while typing ends there.
  state.body = language || (state.body === null ? "arche" : null);
  state.foreign = FOREIGN[state.body ?? ""]?.startState?.(INDENT);
  state.foreignIndent = stream.indentation() + INDENT;
  state.outside = state.indents.length;
  if (state.body !== null) state.indents.push(stream.indentation() + INDENT);
  return "meta";
}

/** The first three backticks close a body, even in a string, so the other mode is not shown what follows them. */
function readForeign(stream: StringStream, mode: StreamParser<unknown>, state: unknown): string | null {
  const line = stream.string;
  const fence = line.indexOf(FENCE, stream.pos);
  if (fence >= 0) stream.string = line.slice(0, fence);
  const style = mode.token(stream, state);
  stream.string = line;
  return style;
}

function readWord(stream: StringStream, state: State): string | null {
  const isMember = stream.string[stream.pos - 1] === "." && stream.string[stream.pos - 2] !== ".";
  stream.match(/^(on-(enter|exit|receive)|test-plan|deep-history)\b/) || stream.match(/^[\p{L}\p{N}_]+/u);
  const word = stream.current();
  if (isMember) return null;
  if (/^(true|false|True|False|PI|self|msg)$/.test(word)) return "atom";
  const isName = stream.match(/^\s*(:|\.(?!\.)|[-+*/]?=|->)/, false);
  if (!isName && (state.body ? ACTION_WORDS : MODEL_WORDS).has(word)) return "keyword";
  return /^(\p{Lu}|(bool|string|duration|list|u?int\d+|float\d+)$)/u.test(word) ? "typeName" : null;
}

function token(stream: StringStream, state: State): string | null {
  if (!state.inComment && stream.match(FENCE, false)) return readFence(stream, state);
  const foreign = FOREIGN[state.body ?? ""];
  if (foreign && stream.sol())
    state.foreignIndent = stream.indentation() + (/[:{([]\s*$/.test(stream.string) ? INDENT : 0);
  if (foreign) return readForeign(stream, foreign, state.foreign);
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(state.body ? /^\/\/((?!```).)*/ : /^\/\/.*/)) return "comment";
  if (stream.match(/^"(\\.|(?!```)[^"\\])*"?/)) return "string";
  if (stream.match(/^\d[\p{L}\p{N}_]*(\.\d[\p{L}\p{N}_]*)?((?<=e)[-+]\d+\w*)?/u)) return "number";
  if (stream.match(/^[\p{L}_]/u, false)) return readWord(stream, state);
  const symbol = stream.next() ?? "";
  if ("([{".includes(symbol)) state.indents.push(stream.indentation() + INDENT);
  if (")]}".includes(symbol) && state.indents.length > (state.body ? state.outside + 1 : 0)) state.indents.pop();
  return null;
}

/** As CodeMirror copies the state of a mode that has no way of its own. */
function copyOf(state: unknown): unknown {
  return (
    state &&
    Object.fromEntries(Object.entries(state).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]))
  );
}

const arche = StreamLanguage.define<State>({
  name: "arche",
  token,
  startState: () => ({ body: null, foreign: undefined, foreignIndent: 0, inComment: false, indents: [], outside: 0 }),
  copyState: (state) => ({ ...state, indents: [...state.indents], foreign: copyOf(state.foreign) }),
  indent({ body, indents, foreignIndent }, after) {
    const inside = FOREIGN[body ?? ""] && !after.startsWith(FENCE) ? foreignIndent : (indents.at(-1) ?? 0);
    return /^([)\]}]|```(?!\w))/.test(after) ? Math.max(inside - INDENT, 0) : inside;
  },
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*(\}|```)$/,
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: [tags.string, tags.special(tags.string)], class: "code-string" },
  { tag: [tags.number, tags.atom, tags.bool, tags.self], class: "code-number" },
  { tag: tags.typeName, class: "code-type" },
  { tag: [tags.comment, tags.meta], class: "code-comment" },
]);

export const archeSyntax: Extension = [arche, syntaxHighlighting(colours)];
export const xmlSyntax: Extension = [StreamLanguage.define(xml), syntaxHighlighting(colours)];
