// `window.archeEditor`: the playground as scripts see it.

import type { ShownProblem } from "../../../web/language/presentation.ts";
import { refuse } from "../../../web/src/api.ts";
import type { Desk } from "./desk.ts";
import { pathFault, sizeFault } from "./project.ts";
import { linkTo, pageOf } from "./sharing.ts";

export interface ArcheEditor {
  /**
   * Puts this text in the main file, or these texts in their files, as if they were typed. When it resolves with `ok`,
   * `archeSim` is the new run. Otherwise `archeSim` is still the last good one.
   */
  run(source?: string | Record<string, string>): Promise<{ ok: boolean; diagnostics: ShownProblem[] }>;
  /** Of the main file. */
  readonly text: string;
  readonly files: Record<string, string>;
  /** Whether it runs as under `archec run`. Setting it starts a new run, which `run()` waits for. */
  platform: boolean;
  link(): Promise<string>;
  /** The text of a sim.html. */
  page(): Promise<string>;
}

declare global {
  interface Window {
    archeEditor: ArcheEditor;
  }
}

/** `opened` resolves once the page has a model. */
export function createEditorApi(desk: Desk, opened: Promise<void>): ArcheEditor {
  return {
    async run(source = {}) {
      await opened;
      const texts = typeof source === "string" ? { [desk.choices.main]: source } : source;
      const isTexts =
        typeof texts === "object" &&
        texts !== null &&
        !Array.isArray(texts) &&
        Object.values(texts).every((text) => typeof text === "string");
      if (!isTexts) refuse("source", "a model's text, or an object of texts by path", source);
      const fault = Object.keys(texts).map(pathFault).find(Boolean) ?? sizeFault({ ...desk.documents.files, ...texts });
      if (fault) throw new Error(fault);

      for (const [path, text] of Object.entries(texts)) desk.documents.put(path, text);
      await desk.runner.settled();
      const ok = desk.runner.status === "running";
      if (ok) desk.stage.run?.finishCatchingUp();
      return { ok, diagnostics: [...desk.runner.problems.values()].flat() };
    },
    get text() {
      return desk.documents.files[desk.choices.main] ?? "";
    },
    get files() {
      return desk.documents.files;
    },
    get platform() {
      return desk.choices.platform;
    },
    set platform(platform) {
      desk.choose({
        platform: typeof platform === "boolean" ? platform : refuse("platform", "true or false", platform),
      });
    },
    link: () => linkTo(desk),
    page: () => pageOf(desk),
  };
}
