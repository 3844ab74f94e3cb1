// Where only an FMU's description is read: the npm package, VS Code's worker, the playground and the store.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, createLanguageService } from "arche-sim";
import { strToU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { compiler } from "../../tools/vscode/src/worker/compiler.ts";
import { usePlaygrounds, userOf, writePlayground } from "../playground/user.ts";
import { buildSite } from "../store/build-site.ts";
import { archec, packageArchec, temporaryFolder } from "../support/archec.ts";
import { useBrowser } from "../support/browser.ts";
import { BINARY, BLOCK, standIn, VERSIONS } from "./stand-in.ts";

const open = usePlaygrounds();
const openFile = useBrowser();
const MODEL = `${BLOCK}system S {\n  part m: Echo { amp.gain: 2, x: 3 }\n  part n: Echo\n  m.clock.t -> n.u\n}\n`;
// Loading this binary would fail.
const inert = (version = 3) => standIn(version, { [BINARY[version]]: strToU8("no code") });

test.each(VERSIONS)("both builds make the same Program of one of FMI %d.0", (version) => {
  const cwd = temporaryFolder({ "echo.fmu": inert(version), "m.arche": MODEL });
  const [native, packaged] = [undefined, packageArchec].map((program) =>
    archec(["sim", "m.arche", "--html", "-"], { cwd, program }),
  );
  expect(native.status).toBe(0);
  expect(packaged).toEqual(native);
});

test("the package and VS Code know its names", async () => {
  const slip = MODEL.replace("clock.t", "clock.T");
  const diagnostics = [{ severity: "error", message: "Echo has no port `clock.T`; did you mean `clock.t`?" }];
  expect(await check(slip, { readFile: () => inert() })).toMatchObject({ diagnostics });
  const file = join(temporaryFolder({ "echo.fmu": inert() }), "m.arche");
  expect(await compiler.check({ file, open: { [file]: slip } }, [])).toMatchObject({ diagnostics });
});

test("the language service shows its variables at the block, and never in the archive", async () => {
  const service = createLanguageService();
  const workspace = { models: ["m.arche"], read: (path) => (path === "m.arche" ? MODEL : inert()) };
  const atU = { file: "m.arche", line: 5, column: 18 };
  const { meanings } = await service.describe(workspace, atU);
  expect(meanings).toMatchObject([{ declaration: { file: "m.arche", start: { line: 1, column: 5 } } }]);
  expect(await service.references(workspace, atU)).toMatchObject([{ file: "m.arche", start: { line: 5 } }]);
  await expect(service.rename(workspace, atU, "v")).rejects.toThrow("belongs to echo.fmu");
  expect((await service.rename(workspace, { file: "m.arche", line: 1, column: 5 }, "Other")).edits).toHaveLength(3);
  expect((await service.outline(workspace, "m.arche"))[0]).toMatchObject({
    name: "Echo",
    kind: "component",
    children: [],
  });
});

test("the playground keeps the archive whole, and runs the model without it", async () => {
  const cwd = temporaryFolder({ "echo.fmu": inert(), "m.arche": MODEL });
  const written = await open(writePlayground(["m.arche"], cwd));
  const empty = await open();
  await empty.pick("Open files…", [join(cwd, "m.arche"), join(cwd, "echo.fmu")]);
  await empty.button("echo.fmu").waitFor();
  for (const user of [written, empty]) {
    expect(await user.settled()).toMatchObject({
      ok: true,
      diagnostics: [{ message: expect.stringContaining("not simulated") }],
    });
    expect(await user.page.evaluate('archeSim.get("m.x")')).toBe(3);
    const saved = unzipSync((await user.download("File", "Save all files")).bytes);
    expect(Buffer.from(saved["echo.fmu"])).toEqual(readFileSync(join(cwd, "echo.fmu")));
  }
});

test("the store has a card for it, and its Edit link carries it", async () => {
  const site = buildSite({ "packages/lab/rig/main.arche": MODEL, "packages/lab/rig/echo.fmu": inert() });
  const { page } = await openFile(join(site, "p/lab/rig.html"));
  await page.getByText("amp.gain = 1.0").first().waitFor();
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await userOf(page).start();
  expect((await userOf(page).settled()).ok).toBe(true);
});
