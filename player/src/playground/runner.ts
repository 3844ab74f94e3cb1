// Checks and builds the model whenever its text changes, and puts each good build on the stage.

import { failureIn, problemsByFile, type ShownProblem } from "../../../web/language/presentation.ts";
import type { Checked, ComponentPlaces, Problem } from "../../../web/language/types.ts";
import { ModelError } from "../../../web/package/model-error.ts";
import type { Stage } from "../stage/stage.ts";
import { Watched } from "../stage/watched.ts";
import { compiler, restartCompiler } from "./compiler/thread.ts";
import { isOfKind, type Project } from "./project.ts";

/** A new run waits this long for the next key. Problems do not wait. */
const TYPING_PAUSE_MS = 60;
/** Work on an old text that has taken this long is given up, since a model of a million parts takes many seconds. */
const LONGEST_OLD_WORK_MS = 3000;
/** The cases start when the run has been left alone this long. */
const JUDGING_PAUSE_MS = 400;

export interface RunnerListener {
  project(): Project;
  shownFile(): string;
  /** The problems are those of the text as it is now. */
  checked(): void;
  /** The run on the stage is that of the text as it is now. */
  ran(sourceMap: ComponentPlaces[]): void;
}

export class Runner extends Watched {
  problems = new Map<string, ShownProblem[]>();
  systems: string[] = [];
  /** `stale` while the text has changed since the problems were found. `failed` when it does not run. */
  status: "stale" | "checked" | "failed" | "running" = "stale";
  /** It stays as it is while the next text is checked, so that the mark of an old run does not flicker. */
  hasFailed = false;
  private version = 0;
  private work: Promise<void> | undefined;
  private watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly listener: RunnerListener,
  ) {
    super();
  }

  /** The text or the choice of what to run has changed. */
  update(): void {
    this.version++;
    this.status = "stale";
    if (this.work) this.watchdog ??= setTimeout(restartCompiler, LONGEST_OLD_WORK_MS);
    this.work ??= this.follow();
  }

  /** Another model takes this one's place. */
  forget(): void {
    [this.problems, this.systems, this.hasFailed] = [new Map(), [], false];
    this.changed();
  }

  /** Resolves when the problems and the run are those of the latest text. */
  async settled(): Promise<void> {
    await this.work;
  }

  private async follow(): Promise<void> {
    // Several edits in one turn, as of a rename, are one change.
    await Promise.resolve();
    for (let done = 0; done !== this.version; ) {
      done = this.version;
      const version = done;
      const project = this.listener.project();
      const isLatest = (): boolean => version === this.version;
      await this.pass(project, isLatest).catch((error) => isLatest() && this.fail(project, error));
      clearTimeout(this.watchdog);
      this.watchdog = undefined;
    }
    this.work = undefined;
  }

  private async pass(project: Project, isLatest: () => boolean): Promise<void> {
    const started = performance.now();
    const all = await compiler.check(project, this.listener.shownFile());
    if (!isLatest()) return;
    this.systems = all[0]?.systems.map(({ name }) => name) ?? [];
    this.report("checked", all);

    // A system that has been renamed is no longer asked for.
    const built = await compiler.build({
      ...project,
      system: this.systems.includes(project.system) ? project.system : "",
    });
    if (!isLatest()) return;
    if ("problems" in built) {
      this.report("failed", withErrors(all, built.problems));
      return;
    }
    if (this.stage.run)
      await new Promise((resolve) => setTimeout(resolve, started + TYPING_PAUSE_MS - performance.now()));
    const isShown =
      isLatest() && (await this.stage.show(built.build).catch((error) => this.refuse(error, all, isLatest)));
    if (!isShown || !isLatest()) return;
    [this.status, this.hasFailed] = ["running", false];
    this.listener.ran(built.sourceMap);
    this.changed();
    setTimeout(() => isLatest() && this.judge(), JUDGING_PAUSE_MS);
  }

  private report(status: "checked" | "failed", all: Checked[]): void {
    this.status = status;
    this.hasFailed ||= status === "failed";
    this.problems = problemsByFile(all);
    this.listener.checked();
    this.changed();
  }

  /** Only MuJoCo can tell that an MJCF is bad, and it is asked as the run starts. */
  private refuse(error: unknown, all: Checked[], isLatest: () => boolean): false {
    if (!(error instanceof ModelError)) throw error;
    if (isLatest()) this.report("failed", withErrors(all, error.diagnostics));
    return false;
  }

  private fail({ main }: Project, error: unknown): void {
    const message = `the model could not be run: ${error instanceof Error ? error.message : error}`;
    this.report("failed", [failureIn(main, message)]);
  }

  /** Cases that are meant for a plant would all fail without it, so those wait to be asked for. */
  private judge(): void {
    const { frame, session } = this.stage.run ?? {};
    const lacksPlant = session?.model.notSimulated.some(({ text }) => text.startsWith("the plant"));
    const isDue =
      frame && frame.experiment.judging < 0 && frame.experiment.cases.some(({ verdict }) => verdict === null);
    if (isDue && !lacksPlant) session?.send({ type: "judgeCases" });
  }
}

/** A build may find what a check does not, such as that there is no system, or a platform that `run` refuses. */
function withErrors([whole, ...others]: Checked[], problems: Problem[]): Checked[] {
  if (!whole) return others;
  const isError = ({ severity }: Problem): boolean => severity === "error";
  if (whole.diagnostics.some(isError)) return [whole, ...others];
  const errors = problems.filter(isError);
  const unrepeated = whole.diagnostics.filter(
    (found) => !errors.some(({ message }) => found.message.endsWith(message)),
  );
  // A check reads no MJCF.
  const files = [...whole.files, ...errors.flatMap(({ file }) => (isOfKind(file, "mjcf") ? file : []))];
  return [{ ...whole, files, diagnostics: [...errors, ...unrepeated] }, ...others];
}
