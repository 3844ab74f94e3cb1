// The language server, as an editor starts it and speaks to it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createProtocolConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { root, temporaryFolder } from "../support/archec.ts";

const PART = `// Keeps [the](http://x) *time*.
component Clock {
  param period: duration = 1s
  out tick: data sends TICK
}
`;
const MAIN = `import "parts/clock.arche"\r
import std.thermal\r
message TICK {}\r
system Tower {\r
  part clock "🕰": Clock { period: 2s }\r
  part wall: HeatCapacitor\r
}\r
`;

async function start() {
  const folder = temporaryFolder({ "main.arche": MAIN, "parts/clock.arche": PART });
  const server = spawn(process.execPath, [join(root, "build/package/language-server.js"), "--stdio"]);
  onTestFinished(() => void server.kill());
  const connection = createProtocolConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const problems = new Map();
  connection.onNotification(
    "textDocument/publishDiagnostics",
    ({ uri, diagnostics }) => void problems.set(uri, diagnostics),
  );
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities: {},
  });
  await connection.sendNotification("initialized", {});

  async function open(path: string, text: string) {
    const uri = path.includes(":") ? path : pathToFileURL(join(folder, path)).href;
    const document = TextDocument.create(uri, "arche", 1, text);
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "arche", version: 1, text },
    });
    const after = (piece: string) => document.positionAt(document.getText().indexOf(piece) + piece.length);
    return {
      uri,
      problems: () => problems.get(uri),
      ask: (method: string, piece = "", more = {}) =>
        connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position: after(piece), ...more }),
      with: (edits) => TextDocument.applyEdits(document, edits),
      replace(old: string, text: string) {
        const contentChanges = [
          { range: { start: document.positionAt(document.getText().indexOf(old)), end: after(old) }, text },
        ];
        TextDocument.update(document, contentChanges, document.version + 1);
        return connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version: document.version },
          contentChanges,
        });
      },
    };
  }
  return { server, connection, open, uriOf: (path: string) => pathToFileURL(join(folder, path)).href };
}

test("problems follow the text of every open file, and their fixes mend it", async () => {
  const { open, server, connection } = await start();
  const main = await open("main.arche", MAIN);
  // It fails alone, and is checked through the file that imports it.
  const part = await open("parts/clock.arche", PART);
  await expect.poll(part.problems).toEqual([]);
  await main.replace("{ period", "{ peroid");
  await expect.poll(main.problems).toMatchObject([{ severity: 1, range: { start: { line: 4, character: 27 } } }]);
  const [{ range }] = main.problems();
  const [fix] = await main.ask("codeAction", "", { range, context: { diagnostics: [] } });
  expect(main.with(fix.edit.changes[main.uri])).toBe(MAIN);

  await part.replace("period", "peroid");
  await expect.poll(main.problems).toEqual([]);
  const untitled = await open("untitled:Untitled-1", "const A = B");
  await expect.poll(untitled.problems).toHaveLength(1);

  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  expect(await once(server, "exit")).toEqual([0, null]);
});

test("every service answers while the text has an error", async () => {
  const { open, uriOf } = await start();
  const main = await open("main.arche", MAIN);
  await main.replace("HeatCapacitor\r\n", "HeatCapacitor\r\n  clock.\r\n");
  expect(await main.ask("completion", "  clock.")).toMatchObject([
    { label: "tick", detail: "out tick: data sends TICK" },
  ]);
  expect((await main.ask("hover", ": Clo")).contents.value).toBe(
    "```arche\ncomponent Clock {\n  param period: duration = 1s\n  out tick: data sends TICK\n}\n```\n\nKeeps \\[the\\]\\(http\\://x\\) \\*time\\*.",
  );
  expect(await main.ask("hover", "impo")).toBeNull();
  expect(await main.ask("definition", "{ per")).toEqual([
    { uri: uriOf("parts/clock.arche"), range: { start: { line: 2, character: 8 }, end: { line: 2, character: 14 } } },
  ]);
  const [library] = await main.ask("definition", ": Heat");
  expect(readFileSync(new URL(library.uri), "utf8").split("\n")[library.range.start.line]).toContain(
    "component HeatCapacitor",
  );
  expect(await main.ask("references", "message TI", { context: { includeDeclaration: false } })).toMatchObject([
    { uri: uriOf("parts/clock.arche") },
  ]);
  expect(await main.ask("documentSymbol")).toMatchObject([
    { name: "TICK" },
    { name: "Tower", children: [{ name: "clock" }, { name: "wall" }] },
  ]);

  const { changes } = await main.ask("rename", "{ per", { newName: "beat" });
  expect(main.with(changes[main.uri])).toContain('"🕰": Clock { beat: 2s }');
  expect(changes[uriOf("parts/clock.arche")]).toHaveLength(1);
  await expect(main.ask("rename", ": Heat", { newName: "Store" })).rejects.toThrow("belongs to std.thermal");

  await main.replace("message TICK {}", "message   TICK{ }");
  expect(main.with(await main.ask("formatting"))).toContain("\r\nmessage TICK {}\r\n");
});
