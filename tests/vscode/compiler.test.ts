// What the extension's worker reports, without an editor.
import { expect, test } from "vitest";
import { compiler } from "../../tools/vscode/src/worker/compiler.ts";

test("a file of test plans is checked against the system that imports it", async () => {
  const open = {
    "/m/main.arche": 'import "plans.arche"\ncomponent Node { var term: int32 }\nsystem S { part node: Node }',
    "/m/plans.arche": "test-plan TP {\n  case TC { at 1s expect node.trem == 0 }\n}",
  };
  const checked = await compiler.check({ file: "/m/plans.arche", open }, Object.keys(open));
  expect(checked).toMatchObject({
    root: "/m/main.arche",
    diagnostics: [
      {
        severity: "error",
        file: "/m/plans.arche",
        start: { line: 2, column: 26 },
        message: expect.stringContaining("did you mean `term`?"),
      },
    ],
  });
});
