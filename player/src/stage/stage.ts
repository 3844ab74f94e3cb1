// The place where one run of a model follows another as its text is edited. The playground and `--serve` share it.

import type { Connection, Update } from "../../../web/src/view/index.ts";
import { newRuntime } from "./carried.ts";
import { worldOf } from "./mujoco.ts";
import { type Build, Run } from "./run.ts";
import type { RunSetting } from "./setting.ts";
import { Watched } from "./watched.ts";

export class Stage extends Watched {
  run: Run | undefined;
  /** A new object for each model, so that every view tells the new session what it shows. */
  connection: Connection | undefined;
  private shown: Build | undefined;
  /** For the next run, when that is not to take over from the last. */
  private fresh: RunSetting | undefined = {};
  private turn = 0;

  /** What the next run would be given. */
  get setting(): RunSetting {
    return this.fresh ?? this.run?.setting ?? {};
  }

  /** Another model is to come, with this setting. */
  clear(setting: RunSetting): void {
    this.turn++;
    this.run?.stop();
    this.run = this.connection = this.shown = undefined;
    this.fresh = setting;
    this.changed();
  }

  /** Says whether the build is on the stage now, and no later one has come meanwhile. */
  async show(build: Build): Promise<boolean> {
    const turn = ++this.turn;
    const { program, setup, world } = this.shown ?? {};
    if (build.program === program && build.setup === setup && build.world === world) return true;
    const runtime = await newRuntime(build.needsScripts ?? false);
    if (build.world) runtime.world = await worldOf(build.world);
    if (turn !== this.turn) return false;
    const before = this.run;
    const run = new Run(runtime, build, this.setting, before?.viewing);
    before?.stop();
    [this.run, this.shown, this.fresh] = [run, build, undefined];
    run.session.subscribe(({ type }) => type === "model" && this.run === run && this.connect(run));
    window.archeSim = run.simulator.api;
    const isNews = run.dropped !== "" && run.dropped !== before?.dropped;
    this.connect(run, isNews ? `The model no longer takes ${run.dropped}, so the run goes without.` : "");
    window.dispatchEvent(new Event("archesim-ready"));
    return true;
  }

  private connect(run: Run, notice = ""): void {
    this.connection = {
      model: run.session.model,
      // A view may keep a handler from before an edit.
      send: (command) => this.run?.send(command),
      subscribe(listener: (update: Update) => void) {
        if (notice) listener({ type: "notice", tone: "info", text: notice });
        return run.session.subscribe(listener);
      },
    };
    this.changed();
  }
}
