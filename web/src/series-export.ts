// Saves the plotted values as CSV. The engine writes the file in pieces, between frames when it is long.

import type { Simulator, Slice } from "./simulator.ts";
import { formatTime, type Update } from "./view/index.ts";

/** The file leaves as one string, and a page holds several copies of it on the way. */
const MOST_MEGABYTES = 200;
/** A file that takes no longer is saved before the command returns. */
const AT_ONCE_MS = 30;

interface Job {
  end: number;
  reached: number;
  pieces: string[];
  size: number;
}

export class SeriesExport {
  private job: Job | null = null;

  constructor(
    private readonly simulator: Simulator,
    private readonly emit: (update: Update) => void,
  ) {}

  get progress(): number | null {
    return this.job && this.job.reached / Math.max(this.job.end, 1);
  }

  chore(): Slice | null {
    const { job } = this;
    return job && ((work) => this.write(job, work));
  }

  begin(): void {
    const { simulator } = this;
    const { plots, native } = simulator.engine;
    if (plots.watches().length === 0) {
      this.emit({ type: "notice", tone: "info", text: "Add a plot first: the file holds what is plotted." });
      return;
    }
    plots.native.beginFile();
    const job: Job = { end: native.now(), reached: 0, pieces: [], size: 0 };
    this.job = job;
    if (simulator.workFor(AT_ONCE_MS, (work) => this.write(job, work))) return;
    this.emit({
      type: "notice",
      tone: "info",
      text: "The series file is being written. The plots show how far it is.",
    });
    simulator.requestFrame();
  }

  cancel(): void {
    this.job = null;
    this.simulator.engine.plots.native.dropFile();
  }

  private write(job: Job, work: number): boolean {
    const { plots, model } = this.simulator.engine;
    const { text, reached, isLast } = plots.native.continueFile(work);
    job.pieces.push(text);
    job.size += text.length;
    if (job.size > MOST_MEGABYTES * 1e6) {
      this.cancel();
      this.emit({ type: "notice", tone: "error", text: tooLarge(job) });
    } else if (isLast) {
      this.cancel();
      this.emit({ type: "file", name: `${model.system}-series.csv`, mediaType: "text/csv", text: job.pieces.join("") });
    }
    job.reached = reached;
    return this.job === null;
  }
}

function tooLarge({ reached, end }: Job): string {
  return (
    `The series were not saved: they pass ${MOST_MEGABYTES} MB after ${formatTime(reached, end)}. ` +
    "Go back to that time, plot fewer values, or use `archec sim --csv`."
  );
}
