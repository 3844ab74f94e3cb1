import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cacheFolder } from "../../tools/dev/setup/paths.mjs";
import { archecPath, root, temporaryFolder } from "../support/archec.ts";

test("a copy of archec runs by itself, and knows the package's version", () => {
  const cwd = temporaryFolder();
  copyFileSync(archecPath, join(cwd, "archec"));
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  expect(execFileSync("./archec", ["--version"], { cwd, env: {}, encoding: "utf8" })).toContain(version);
});

test.runIf(process.platform === "linux")("archec loads no library from the toolchain", () => {
  const libraries = execFileSync("ldd", [archecPath], { encoding: "utf8" });
  expect(libraries).toContain("libc.so");
  expect(libraries).not.toContain(cacheFolder());
});
