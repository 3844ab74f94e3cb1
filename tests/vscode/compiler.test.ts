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

test.each([
  ["directly", { "/m/a.arche": 'import "lib/part.arche" system A {}' }, ["/m/a.arche"]],
  ["with backslashes", { "/m/a.arche": 'import ".\\\\lib\\\\part.arche" system A {}' }, ["/m/a.arche"]],
  ["by an absolute path", { "/x/a.arche": 'import "/m/lib/part.arche" system A {}' }, ["/x/a.arche"]],
  ["only in a comment", { "/m/a.arche": '// import "lib/part.arche"\nsystem A {}' }, []],
  ["by a file with no system", { "/m/a.arche": 'import "lib/part.arche" component B { var system: bool }' }, []],
  [
    "through a cycle",
    { "/m/b.arche": 'import "a.arche" import "lib/part.arche"', "/m/a.arche": 'import "b.arche" system A {}' },
    ["/m/a.arche"],
  ],
  [
    "by a file that imports its system too",
    { "/m/a.arche": 'import "lib/part.arche" import "rig.arche"', "/m/rig.arche": "system Rig {}" },
    ["/m/a.arche"],
  ],
])("the models of a file that is imported %s", async (_, others, models) => {
  const open = { "/m/lib/part.arche": "component Part {}", ...others };
  expect(await compiler.modelsWith({ file: "/m/lib/part.arche", open }, Object.keys(open))).toEqual(models);
});

test.each([
  ["", false],
  ["simulation { seed: 2 }", false],
  ["simulation { duration: 10s }", true],
  ['import "length.arche"', true],
])("whether %j gives a duration", async (text, hasDuration) => {
  const open = { "/m/main.arche": `${text}\nsystem S {}`, "/m/length.arche": "simulation { duration: 1s }" };
  expect(await compiler.check({ file: "/m/main.arche", open }, [])).toMatchObject({ diagnostics: [], hasDuration });
});
