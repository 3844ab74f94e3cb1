// The diagram panel: a model's diagram, which follows its text, and the run that plays on it.

import { posix } from "node:path";
import type { Worker } from "node:worker_threads";
import type { Diagnostic } from "arche-sim";
import { type OutputChannel, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import type { Update } from "../../../web/src/view/index.ts";
import type { Checker } from "./checker.ts";
import type { Banner, Compiler, FromPanel, FromRun, Scene, Source, ToPanel } from "./messages.ts";
import { rangeOf, sourceOf, uriOf } from "./sources.ts";
import { startWorker } from "./workers.ts";

export interface Subject {
  file: string;
  /** Left out, the compiler chooses. */
  system?: string;
}

export interface Services {
  checker: Checker;
  compiler: Compiler;
  output: OutputChannel;
}

interface Run {
  id: number;
  worker: Worker;
  source: Source;
  files: string[];
}

export class DiagramPanel {
  private run: Run | undefined;
  private scene: Scene | null = null;
  private banner: Banner | null = null;
  private firstError: Diagnostic | undefined;
  /** Counts what was asked for, so that the answer to an older request is dropped. */
  private turn = 0;
  private isStarting = false;

  constructor(
    private readonly panel: WebviewPanel,
    public subject: Subject,
    private readonly services: Services,
  ) {
    panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message));
    const following = services.checker.onDidCheck(() => this.follow());
    panel.onDidDispose(() => {
      following.dispose();
      this.endRun();
      this.post = () => undefined;
    });
  }

  /** Brings the panel forward with this model. Another model than it had ends the run. */
  show(subject: Subject): void {
    const { file, system } = this.subject;
    const isSame = subject.file === file && (subject.system ?? system) === system;
    if (!isSame) {
      this.subject = subject;
      this.endRun();
      this.setScene(null);
    }
    this.panel.title = `Diagram: ${posix.basename(subject.file)}`;
    this.panel.reveal();
  }

  async start(): Promise<void> {
    this.endRun();
    const id = this.turn;
    this.isStarting = true;
    const [source, files] = await this.read();
    if (id !== this.turn) return;
    this.isStarting = false;
    const run = { id, worker: startWorker(source), source, files };
    this.run = run;
    this.services.output.clear();
    this.services.output.show(true);
    run.worker.on("message", (message: FromRun) => this.run === run && this.relay(run, message));
    run.worker.on("error", (error) => this.run === run && this.fail(error));
  }

  stop(): void {
    if (this.run) this.services.output.appendLine("── Stopped");
    this.endRun();
    this.follow();
  }

  /** Draws the model as it is now, or says that the run is of an older one. */
  async follow(): Promise<void> {
    if (this.isStarting) return;
    const { run } = this;
    if (run) {
      const { open } = sourceOf(run.source.file);
      const was = run.source.open;
      const isEdited = run.files.some((file) => file in open && file in was && open[file] !== was[file]);
      const text = "The model has changed. Press Run for the new one.";
      this.setBanner(isEdited ? { tone: "info", text, hasPlace: false } : null);
      return;
    }
    const turn = ++this.turn;
    try {
      const loaded = await this.services.compiler.describe((await this.read())[0]);
      if (turn !== this.turn) return;
      if ("errors" in loaded) this.refuse(loaded.errors);
      else this.setScene({ model: loaded.model, run: null });
    } catch (error) {
      if (turn === this.turn) this.fail(error);
    }
  }

  /** The model that the subject is part of, and its files. A system that was renamed is no longer asked for. */
  private async read(): Promise<[Source, string[]]> {
    const { file, system } = this.subject;
    const { root, files, systems } = await this.services.checker.check(file);
    return [sourceOf(root, systems.find(({ name }) => name === system)?.name), files];
  }

  private endRun(): void {
    this.turn++;
    this.isStarting = false;
    this.run?.worker.terminate();
    this.run = undefined;
    if (this.scene) this.setScene({ ...this.scene, run: null });
  }

  private relay(run: Run, message: FromRun): void {
    const { output } = this.services;
    if (message.type === "output") {
      output.append(message.text);
    } else if (message.type === "update") {
      if (message.update.type === "file") this.save(message.update);
      else this.post(message);
    } else if ("model" in message.loaded) {
      this.setScene({ model: message.loaded.model, run: run.id });
    } else {
      for (const { text } of message.loaded.errors) output.appendLine(text.trimEnd());
      this.endRun();
      this.refuse(message.loaded.errors);
    }
  }

  private receive(message: FromPanel): void {
    switch (message.type) {
      case "ready":
        this.post({ type: "scene", scene: this.scene });
        this.post({ type: "banner", banner: this.banner });
        break;
      case "run":
        this.start();
        break;
      case "stop":
        this.stop();
        break;
      case "reveal":
        this.revealError();
        break;
      case "toRun":
        if (message.run === this.run?.id) this.run.worker.postMessage(message.message);
        break;
    }
  }

  /** The last diagram that compiled stays, under the error. */
  private refuse([first, ...more]: Diagnostic[]): void {
    if (!first) return;
    this.firstError = first;
    const hasPlace = first.start.line > 0;
    const place = hasPlace ? `${posix.basename(first.file)}:${first.start.line}: ` : "";
    const text = `${place}${first.message}${more.length > 0 ? ` (and ${more.length} more)` : ""}`;
    this.setBanner({ tone: "error", text, hasPlace });
  }

  private fail(error: unknown): void {
    this.endRun();
    const text = `The simulator failed: ${error instanceof Error ? error.message : error}`;
    this.setBanner({ tone: "error", text, hasPlace: false });
  }

  private revealError(): void {
    if (!this.firstError) return;
    const uri = uriOf(this.firstError.file);
    const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    const options = { selection: rangeOf(this.firstError), viewColumn: editor?.viewColumn ?? ViewColumn.One };
    window.showTextDocument(uri, options).then(undefined, (error) => window.showErrorMessage(String(error)));
  }

  private async save({ name, text }: Extract<Update, { type: "file" }>): Promise<void> {
    const model = uriOf(this.subject.file);
    const defaultUri = model.scheme === "file" ? Uri.joinPath(model, "..", name) : undefined;
    const chosen = await window.showSaveDialog({ defaultUri });
    try {
      if (chosen) await workspace.fs.writeFile(chosen, Buffer.from(text));
    } catch (error) {
      window.showErrorMessage(`${name} was not saved: ${error instanceof Error ? error.message : error}`);
    }
  }

  private setScene(scene: Scene | null): void {
    this.scene = scene;
    this.post({ type: "scene", scene });
    this.setBanner(null);
  }

  private setBanner(banner: Banner | null): void {
    this.banner = banner;
    this.post({ type: "banner", banner });
  }

  private post = (message: ToPanel): void => {
    this.panel.webview.postMessage(message);
  };
}
