// Runs set-up code in a process of its own, on a machine made of a temporary PATH and cache.
import { execFile } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Outcome, root, temporaryFolder } from "../support/archec.ts";

/** An environment whose PATH holds just these programs, each a Node script. */
export function machineWith(programs: Record<string, string>) {
  const scripts = Object.entries(programs).map(([name, body]) => [name, `#!/usr/bin/env node\n${body}`]);
  const folder = temporaryFolder(Object.fromEntries(scripts));
  for (const name of Object.keys(programs)) chmodSync(join(folder, name), 0o755);
  symlinkSync(process.execPath, join(folder, "node"));
  return { PATH: folder, ARCHE_CACHE_DIR: temporaryFolder() };
}

export function runNode(args: string[], env: NodeJS.ProcessEnv): Promise<Outcome> {
  return new Promise((done) => {
    const child = execFile(process.execPath, args, { cwd: root, env }, (_error, stdout, stderr) => {
      done({ status: child.exitCode, stdout, stderr });
    });
  });
}
