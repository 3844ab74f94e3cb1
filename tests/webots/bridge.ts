// Runs the built arche-webots against the stand-in libController.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { archecPath, root, temporaryFolder } from "../support/archec.ts";

export const bridgePath = join(dirname(archecPath), "arche-webots");

/** The build folder of the programs under test. build/bin has copies of one variant's. */
export const variantFolder =
  ["..", "../native", "../dev"]
    .map((path) => join(dirname(archecPath), path))
    .find((folder) => existsSync(join(folder, "tests/webots/bus_peer"))) ?? "a build that is missing";
export const standInHome = join(variantFolder, "tests/webots");

export const rover = {
  folder: join(root, "examples/rover"),
  model: join(root, "examples/rover/main.arche"),
  world: join(root, "examples/rover/worlds/rover.wbt"),
};

/** A process whose output is kept by lines. It is killed when the test ends. */
export class Child {
  readonly out: string[] = [];
  readonly err: string[] = [];
  readonly status: Promise<number | string | null>;
  readonly process: ChildProcessWithoutNullStreams;
  private hasEnded = false;

  constructor(program: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    this.process = spawn(program, args, { cwd: root, env: { ...process.env, ARCHE_LOG: "", RUST_LOG: "", ...env } });
    createInterface(this.process.stdout).on("line", (line) => this.out.push(line));
    createInterface(this.process.stderr).on("line", (line) => this.err.push(line));
    this.process.stdin.on("error", () => {});
    this.status = new Promise((resolve) => {
      this.process.on("close", (status, signal) => {
        this.hasEnded = true;
        resolve(status ?? signal);
      });
    });
    onTestFinished(() => void this.process.kill("SIGKILL"));
  }

  get log(): string {
    return this.err.join("\n");
  }

  write(line: string): void {
    this.process.stdin.write(`${line}\n`);
  }

  async until(isMet: () => unknown, what = String(isMet)): Promise<void> {
    for (const deadline = Date.now() + 60_000; !isMet(); await new Promise((resolve) => setTimeout(resolve, 5))) {
      if (this.hasEnded || Date.now() > deadline) throw new Error(`waited in vain for ${what}\n${this.log}`);
    }
  }

  /** Waits for a line of standard error, from line `first` on, and gives the number of the next. */
  async says(text: string, first = 0): Promise<number> {
    const found = () => this.err.findIndex((line, index) => index >= first && line.includes(text));
    await this.until(() => found() >= 0, text);
    return found() + 1;
  }
}

/** The environment in which arche-webots finds the stand-in. stand_in/controller.cpp says what a script may hold. */
export function standIn(world: string, script = ""): NodeJS.ProcessEnv {
  return { WEBOTS_HOME: standInHome, STAND_IN_WORLD: world, STAND_IN_SCRIPT: script };
}

export function startBridge(args: string[], env: NodeJS.ProcessEnv): Child {
  return new Child(bridgePath, args, env);
}

export async function runBridge(args: string[], env: NodeJS.ProcessEnv, status = 0): Promise<Child> {
  const bridge = startBridge(args, env);
  expect(await bridge.status, bridge.log).toBe(status);
  return bridge;
}

export function expectAtRest(bridge: Child): void {
  expect(bridge.log).toContain("stand-in: end turning 0 ");
}

/** The orders that reached a motor, such as `velocity 2`, each when it changed. */
export function ordersOf(bridge: Child, motor: string): string[] {
  const front = `stand-in: motor ${motor} `;
  return bridge.err
    .filter((line) => line.startsWith(front))
    .map((line) => line.slice(front.length).split(" at ")[0] ?? "");
}

/** A world whose robot has these children, and faces a wall 1 m away that lies only to its left and ahead. */
export function worldWith(children: string, { step = 16, place = "0 0 0.25", fields = "", info = "" } = {}): string {
  const text = `#VRML_SIM R2025a utf8
    WorldInfo { basicTimeStep ${step} ${info} }
    Solid { translation 1.5 1.9 0 boundingObject Box { size 1 4 1 } }
    DEF robot Robot { translation ${place} ${fields} children [ ${children} ] }`;
  return join(temporaryFolder({ "world.wbt": text }), "world.wbt");
}

/** A joint with the devices NAME.motor and NAME.encoder. */
export function joint(name: string): string {
  return `DEF ${name} HingeJoint { device [ RotationalMotor { name "${name}.motor" } PositionSensor { name "${name}.encoder" } ] }`;
}

export type Capabilities = Record<string, Record<string, unknown>>;

/** A manifest in which each instance has a type of its own, and a driver. */
export function manifestWith(instances: Record<string, Capabilities>) {
  const each = <Value>(make: (name: string, capabilities: Capabilities) => Value) =>
    Object.fromEntries(Object.entries(instances).map(([name, capabilities]) => [name, make(name, capabilities)]));
  return {
    schema: "phoxal/manifest/v0",
    id: "test",
    components: each((type) => ({ type, driver: { connection: {}, config: null } as unknown })),
    component_types: each((_, capabilities) => ({ capabilities, simulation: null as unknown })),
  };
}

export function bundleOf(manifest: object | string | Uint8Array): string {
  const isBytes = typeof manifest === "string" || manifest instanceof Uint8Array;
  return temporaryFolder({ "manifest.json": isBytes ? manifest : JSON.stringify(manifest, null, 2) });
}

export const roverManifest = (): string => readFileSync(join(rover.folder, "manifest.json"), "utf8");
