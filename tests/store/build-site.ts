import { join } from "node:path";
import { copyExamples } from "../../tools/dev/store/examples.mjs";
import { archecOutput, temporaryFolder } from "../support/archec.ts";

/** The folder of the site of these files under `packages/`, or with none, of the examples. */
export function buildSite(files: Record<string, string | Uint8Array> = {}): string {
  const folder = temporaryFolder(files);
  if (Object.keys(files).length === 0) copyExamples(join(folder, "packages"));
  archecOutput(["store", "site", "packages", "--out", "site"], { cwd: folder });
  return join(folder, "site");
}
