// What lets the simulator run without a page, and the views without an engine.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { root } from "../support/archec.ts";

test("web/ compiles with neither a DOM nor Node", () => {
  const compiler = join(root, "node_modules", ".bin", "tsc");
  const { status, stdout } = spawnSync(compiler, ["--project", "web"], { cwd: root, encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});

test("the views use nothing of web/ but its plain data", async () => {
  const options = { absWorkingDir: root, bundle: true, write: false, metafile: true };
  const { metafile } = await build({ ...options, entryPoints: ["player/src/app.tsx"] });
  const used = Object.keys(metafile.inputs).filter((file) => file.startsWith("web/"));
  expect(used).toContain("web/src/view/time.ts");
  expect(used.filter((file) => !file.startsWith("web/src/view/"))).toEqual([]);
});
