// The other runs of a model: under another seed, with other params, or of a test case. One is shown at a time.

import { type Answer, accepted } from "./answer.ts";
import type { Simulator } from "./simulator.ts";
import type { CaseInfo, CaseResult } from "./types.ts";
import type { Causes, Comparison, ExperimentFrame, Outcome, ParamsFrame } from "./view/index.ts";

/** Builds the model again with these settings. With one of these, no param is fixed. */
export type Recompile = (settings: string[]) => { program: string; setup: string };

const MOST_FAILURE_PLOTS = 6;

const failurePlots = (outcome: Outcome | null): string[] => outcome?.failure?.plots.slice(0, MOST_FAILURE_PLOTS) ?? [];
const asSettings = (set: Record<string, string>): string[] =>
  Object.entries(set).map(([name, text]) => `${name}=${text}`);

export class Experiments {
  readonly cases: CaseInfo[];
  set: Record<string, string> = {};
  outcome: Outcome | null;
  private readonly hasOwnRun: boolean;
  private shownCase: number;
  private results: (CaseResult | undefined)[] = [];
  /** The cases that are yet to run. The first is under way. */
  private queue: number[] = [];
  /** What to do with it once it has run, if it is to be shown: the time to go to, unless it fails. */
  private showsAt: number | null = null;
  private pinnedLabel: string | null = null;
  private isCompared = true;
  private causes: (Causes & { fork: Simulator["fork"] }) | null = null;
  private params: { filter: string; frame: ParamsFrame } | null = null;
  /** What the next case is to run under. It is the shown run's seed, but while a case is running again. */
  private nextSeed: string | null = null;

  constructor(
    private readonly simulator: Simulator,
    private readonly recompile?: Recompile,
  ) {
    const { experiments: native, model } = simulator.engine;
    this.cases = JSON.parse(native.cases());
    this.outcome = JSON.parse(native.firstOutcome() || "null");
    this.hasOwnRun = !model.readOnly;
    this.shownCase = this.outcome && this.cases.length > 0 ? 0 : -1;
    if (this.outcome) this.results = [this.outcome.result];
    simulator.addChore(() => (this.queue.length > 0 ? (work) => this.judge(work) : null));
    simulator.addChore(() => (this.isCompared ? null : (work) => this.compare(work)));
  }

  get seed(): string {
    return this.nextSeed ?? this.simulator.engine.native.seed();
  }

  /** A page that is written for a failing case opens at the failure, with its values plotted. */
  open(): void {
    const { engine } = this.simulator;
    for (const name of failurePlots(this.outcome)) engine.watch(name);
    if (this.outcome?.failure) this.simulator.seek(this.outcome.failure.t);
  }

  /** Goes to `time` in the new run. A case may take several frames, unless `finish` follows. */
  rerun(seed: string, set: Record<string, string>, time: number): void {
    const { engine } = this.simulator;
    if (!this.hasOwnRun && this.shownCase < 0)
      throw new Error("this run replays a plant's readings, so it cannot run again");
    if (this.recompile && asSettings(set).join("\n") !== asSettings(this.set).join("\n")) {
      const { program, setup } = this.recompile(asSettings(set));
      this.show(() => engine.native.load(program, setup), this.outcome, 0);
    }
    if (this.shownCase < 0) this.show(() => engine.experiments.showModel(this.variation(seed, set)), null, time);
    else this.begin([this.shownCase], time, seed, set);
    this.set = set;
    this.results = [];
  }

  /** -1 is the model's own run. A case that passes is shown at `time`. */
  showCase(row: number, time = 0): void {
    if (row >= 0) {
      this.begin([row], time);
      return;
    }
    this.show(() => this.simulator.engine.experiments.showModel(this.variation(this.seed, this.set)), null, 0);
    this.shownCase = -1;
  }

  judgeCases(): void {
    this.results = [];
    this.begin([...this.cases.keys()], null);
  }

  stopJudging(): void {
    this.queue = [];
    this.nextSeed = null;
  }

  /** Does now whatever would have gone on over several frames. */
  finish(): void {
    while (this.queue.length > 0) this.judge(Infinity);
    this.simulator.finishSeek();
  }

  resultOf(row: number): CaseResult | undefined {
    return this.results[row];
  }

  pin(): void {
    this.simulator.engine.experiments.pin();
    const shown = this.cases[this.shownCase]?.id ?? [];
    this.pinnedLabel = [shown, `seed ${this.seed}`, ...asSettings(this.set)].flat().join(", ");
    this.simulator.changed();
  }

  unpin(): void {
    this.simulator.engine.experiments.unpin();
    this.pinnedLabel = null;
    this.isCompared = true;
    this.simulator.changed();
  }

  /** Does this much towards it first. Null when nothing is pinned. */
  comparison(work: number): Comparison | null {
    if (this.pinnedLabel === null) return null;
    if (!this.compare(work)) this.simulator.requestFrame();
    return JSON.parse(this.simulator.engine.experiments.comparison());
  }

  explain(subject: Causes["subject"]): Causes {
    const { engine, fork } = this.simulator;
    const question = subject === "failure" ? this.outcome?.failure?.question : `[0,0,${subject + 1},true,[]]`;
    if (question === undefined) throw new Error("no failure is shown; run a case that fails, or name an event");
    this.causes = { subject, fork, ...JSON.parse(accepted(engine.experiments.causes(question))) };
    return this.causes as Causes;
  }

  dropCauses(): void {
    this.causes = null;
  }

  frame(paramFilter: string | null): ExperimentFrame {
    const compared = this.comparison(0);
    if (this.causes?.fork !== this.simulator.fork) this.causes = null;
    return {
      seed: this.seed,
      set: this.set,
      canRerun: this.hasOwnRun || this.shownCase >= 0,
      hasOwnRun: this.hasOwnRun,
      params: paramFilter === null ? null : this.paramsWith(paramFilter),
      cases: this.cases.map((info, row) => {
        const { verdict = null, reason = null } = this.results[row] ?? {};
        return { ...info, verdict, reason };
      }),
      judging: this.queue[0] ?? -1,
      shownCase: this.shownCase,
      outcome: this.outcome,
      pinned: compared && { ...compared, label: this.pinnedLabel ?? "" },
      causes: this.causes,
    };
  }

  private paramsWith(filter: string): ParamsFrame {
    if (this.params?.filter !== filter) {
      const frame: ParamsFrame = JSON.parse(this.simulator.engine.experiments.params(filter));
      for (const row of frame.rows) row.isFixed &&= !this.recompile;
      this.params = { filter, frame };
    }
    return this.params.frame;
  }

  /** The compiler, where there is one, has put the settings into the Program. */
  private variation(seed: string, set: Record<string, string>): string {
    return `[${[seed, ...(this.recompile ? [] : asSettings(set)).map((text) => JSON.stringify(text))]}]`;
  }

  private begin(rows: number[], showsAt: number | null, seed = this.seed, set = this.set): void {
    if (rows[0] === undefined) return;
    accepted(this.simulator.engine.experiments.beginCase(rows[0], this.variation(seed, set)));
    this.queue = rows;
    this.showsAt = showsAt;
    this.nextSeed = seed;
    this.simulator.requestFrame();
  }

  /** Says whether the case under way has finished. */
  private judge(work: number): boolean {
    const { experiments: native } = this.simulator.engine;
    if (!native.continueCase(work)) return false;
    const outcome: Outcome = JSON.parse(native.outcome());
    const [row = 0, ...rest] = this.queue;
    const { seed, showsAt } = this;
    this.results[row] = outcome.result;
    this.stopJudging();
    // A case that cannot start has no run to show, and its reason stands in the list.
    if (showsAt !== null && (outcome.failure || outcome.result.verdict === "pass")) {
      this.show(() => native.showCase(), outcome, outcome.failure?.t ?? showsAt);
      this.shownCase = row;
    }
    this.begin(rest, null, seed);
    return true;
  }

  private compare(work: number): boolean {
    this.isCompared = this.simulator.engine.experiments.compare(work);
    return this.isCompared;
  }

  private show(replace: () => Answer, outcome: Outcome | null, time: number): void {
    const { engine } = this.simulator;
    const { model } = engine;
    const reached = outcome || this.outcome ? 0 : engine.native.reached();
    engine.replaceRun(replace, failurePlots(outcome), failurePlots(this.outcome));
    this.stopJudging();
    this.outcome = outcome;
    this.params = null;
    this.simulator.followNewRun(time, time > 0 ? reached : 0, model);
  }
}
