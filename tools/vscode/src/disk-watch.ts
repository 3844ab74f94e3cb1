// Watches a model's files by their paths. The editor's own watcher sees nothing outside the workspace, no import with
// another ending, and no file whose folder was moved.

import { unwatchFile, watchFile } from "node:fs";

const INTERVAL_MS = 500;

export class DiskWatch {
  paths: ReadonlySet<string> = new Set();
  /** Node tells watchers of one path apart by their listeners. */
  private readonly listener = (): void => this.onChange();

  constructor(private readonly onChange: () => void) {}

  /** These, and no others. */
  watch(paths: Iterable<string>): void {
    const wanted = new Set([...paths].filter((path) => !path.includes("\0")));
    for (const path of this.paths) if (!wanted.has(path)) unwatchFile(path, this.listener);
    for (const path of wanted) {
      if (!this.paths.has(path)) watchFile(path, { interval: INTERVAL_MS, persistent: false }, this.listener);
    }
    this.paths = wanted;
  }

  dispose(): void {
    this.watch([]);
  }
}
