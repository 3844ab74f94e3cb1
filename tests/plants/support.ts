// What the tests of plants share.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { archec, type RunOptions, root, temporaryFolder } from "../support/archec.ts";

/** A folder that holds tank.arche and echo_plant.py. */
export function tankFolder(): string {
  const names = ["tank.arche", "echo_plant.py"];
  return temporaryFolder(
    Object.fromEntries(names.map((name) => [name, readFileSync(join(root, "tests/plants", name))])),
  );
}

/** `archec sim ... --json`, with its document. */
export function simulate(args: string[], options?: RunOptions) {
  const outcome = archec(["sim", ...args, "--json"], options);
  if (outcome.status === 2) throw new Error(outcome.stderr);
  return { ...outcome, ...JSON.parse(outcome.stdout) };
}
