// What the panel was asked to show, kept up to date as files are renamed and imports change.

import type { Checker } from "./checker.ts";
import type { Source } from "./messages.ts";
import { identityOf, type Move } from "./moves.ts";
import { isWithin, sourceOf } from "./sources.ts";

export interface Request {
  file: string;
  /** Left out, the compiler chooses. */
  system?: string;
}

export interface Resolved {
  source: Source;
  files: string[];
  hasDuration: boolean;
}

export class Subject {
  private identity: string | undefined;

  constructor(
    private readonly checker: Checker,
    /** Its file is the one that is compiled. */
    public request: Request,
  ) {}

  follow({ from, to }: Move): void {
    const { file, system } = this.request;
    if (isWithin(file, from)) this.request = { file: to + file.slice(from.length), system };
  }

  /** A system that was renamed is no longer asked for. */
  async resolve(): Promise<Resolved> {
    await this.followRenameOnDisk();
    const { request } = this;
    const { root, files, systems, hasDuration } = await this.checker.check(request.file);
    if (request !== this.request) return this.resolve();
    this.identity = identityOf(request.file) ?? this.identity;
    return { source: sourceOf(root, systems.find(({ name }) => name === request.system)?.name), files, hasDuration };
  }

  private async followRenameOnDisk(): Promise<void> {
    const { file } = this.request;
    if (this.identity === undefined || identityOf(file) !== undefined || file in sourceOf(file).open) return;
    const to = (await this.checker.searchWorkspace()).find((path) => identityOf(path) === this.identity);
    if (to !== undefined) this.follow({ from: file, to });
  }
}
