// The grammar in VS Code's own TextMate engine, with VS Code's own grammars for Python and TypeScript.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { grammar as definition } from "../../tools/vscode/grammar.mjs";
import { root } from "../support/archec.ts";

const BUILT_IN = {
  "source.python": "python/syntaxes/MagicPython.tmLanguage.json",
  "source.ts": "typescript-basics/syntaxes/TypeScript.tmLanguage.json",
};

let grammar: textmate.IGrammar;

beforeAll(async () => {
  const extensions = join(await environment("vscode"), "share/code-server/lib/vscode/extensions");
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    async loadGrammar(scope) {
      if (scope === definition.scopeName) return JSON.parse(JSON.stringify(definition));
      return scope in BUILT_IN ? JSON.parse(readFileSync(join(extensions, BUILT_IN[scope]), "utf8")) : null;
    },
  });
  grammar = await registry.loadGrammar(definition.scopeName);
});

function tokenize(source: string): { tokens: { text: string; scopes: string[] }[]; depth: number } {
  let stack = textmate.INITIAL;
  const tokens = source.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    return result.tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scopes,
    }));
  });
  return { tokens, depth: stack.depth };
}

/** The innermost scope of each «marked» stretch, which must be one token. `~~~` stands for a fence. */
function marked(source: string): string[] {
  const pieces = source.replaceAll("~~~", "```").split(/[«»]/);
  const { tokens } = tokenize(pieces.join(""));
  const starts = [0];
  for (const { text } of tokens) starts.push(starts.at(-1) + text.length);
  return pieces.flatMap((piece, index) => {
    if (index % 2 === 0) return [];
    const token = tokens[starts.indexOf(pieces.slice(0, index).join("").replaceAll("\n", "").length)];
    return token?.text === piece ? token.scopes.at(-1).replace(/\.arche$/, "") : `${piece} is no token`;
  });
}

test.each([
  ['«component» «Tür» "A door" {', "storage.type entity.name.type"],
  ["component Heater «extends» electrical.TwoPin {", "storage.modifier"],
  ['«table» «OCV» "Cell" { x: [0] }', "storage.type entity.name.function"],
  [
    "«initial» equations { «for» i «in» 0..3 { x = «sum»(y «for» j in 0..i) } }",
    "storage.modifier keyword.control keyword.control support.function keyword.control",
  ],
  ["«import» «std.electrical»", "keyword.control.import entity.name.type"],
  [
    "«in» «rx»[2]: «data» «receives» «PING»",
    "storage.type variable.other support.type.primitive keyword.control variable.other.constant",
  ],
  ["«handler» PING «->» «serve»", "keyword.control keyword.control.arrow entity.name.function"],
  ["«source» «param» V: «float64» = «1e-3»", "storage.modifier storage.type support.type.primitive constant.numeric"],
  [
    "{ «force-range»: «0»«..»«0xF_F» lag: «1.5»«µs» }",
    "variable.other.property constant.numeric keyword.operator constant.numeric constant.numeric keyword.other.unit",
  ],
  ["{ duration: «365»«d» }", "constant.numeric keyword.other.unit"],
  ["«pseudo deep-history» «H»", "storage.type entity.name.type"],
  [
    "A -> B «on» GO [«msg».n > 1] «do» ~~~arche «wait» 1s ~~~",
    "keyword.control variable.language keyword.control keyword.control",
  ],
  ["A -> B «when» [«on» «and» x]", "keyword.control variable.other keyword.operator.wordlike"],
  ["«equations» { «der»(x) = «time» } «time»", "storage.type support.function variable.language variable.other"],
  ['a.p «--» b.n  q «<-» "pos"', "keyword.control.arrow keyword.control.arrow"],
  [
    '«test-plan» «TP-1» "{" {\n«case» «TC-2» { «at» 1s «expect» «never»: a.«state» }\n}\n«at»',
    "storage.type entity.name.type storage.type entity.name.type keyword.control keyword.control keyword.control variable.other variable.other",
  ],
  [
    '~~~arche «log» "«{{»a {«n» + 1}«\\n»" ~~~',
    "keyword.control constant.character.escape variable.other constant.character.escape",
  ],
  ['"a«\\q»" «// ~~~ts»\n«state» A', "invalid.illegal.escape comment.line.double-slash storage.type"],
])("%j", (source, scopes) => {
  expect(marked(source)).toEqual(scopes.split(" "));
});

test("a keyword that names a field, a port or a variable is not coloured as one", () => {
  const source = `message M { «on»: bool, «state»: int32, «in»: bool, «data»: bool, «duration»: duration }
    out «out»: data  a.«out» -> b.«in»  ~~~arche «log» = «on»; «wait» += a.«send» ~~~`;
  expect(marked(source).filter((scope) => !scope.startsWith("variable.other"))).toEqual([]);
});

test.each([
  ["python", "«await» wait(ms(«2»))", "keyword.control.flow.python constant.numeric.dec.python"],
  ["py", "\n  «if» x:\n    «pass»\n", "keyword.control.flow.python keyword.control.flow.python"],
  ["typescript", "«const» a: «number» = 1;", "storage.type.ts support.type.primitive.ts"],
  ["ts", "\n  «let» a = `x\n«y»`;\n  «return» a ", "storage.type.ts string.template.ts keyword.control.flow.ts"],
])("a %s body is highlighted by that language's grammar", (tag, body, scopes) => {
  expect(marked(`fn f() ~~~${tag} ${body} ~~~`)).toEqual(scopes.split(" "));
});

test.each(["arche", "python", "ts"])("the first three backticks close a %s body, whatever is open in it", (tag) => {
  for (const open of ["", '"a', "'a", '"""a', "// a", "# a", "/* a", "f(a, [{", "`a", "let a = 1", "class A {"]) {
    for (const gap of [" ", "\n"]) {
      expect(marked(`~~~${tag}${gap}${open}${gap}~~~ «state» «A»`), open).toEqual(["storage.type", "entity.name.type"]);
    }
  }
});

test("a body left open ends where the next begins", () => {
  expect(marked("fn f() ~~~ts\n  a = (\nfn g() ~~~arche «goto» A ~~~ «fn» h")).toEqual([
    "keyword.control",
    "storage.type",
  ]);
});

test("in every example and library, all that opens is closed, and every word has a scope", () => {
  const files = ["examples", "engine/std"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name)))
    .filter((path) => path.endsWith(".arche"));
  expect(files.length).toBeGreaterThan(15);
  for (const file of files) {
    const { tokens, depth } = tokenize(readFileSync(file, "utf8"));
    const odd = tokens.filter(({ text, scopes }) =>
      scopes.length === 1 ? /\w/.test(text) : scopes.some((scope) => scope.startsWith("invalid")),
    );
    expect([depth, odd], file).toEqual([1, []]);
  }
});
