// The diagram panel: a model's diagram, which follows its text, and the run that plays on it.

import { posix } from "node:path";
import type { Worker } from "node:worker_threads";
import type { Diagnostic } from "arche-sim";
import { Disposable, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import { readFile } from "../../../web/language/disk.ts";
import type { Update } from "../../../web/src/view/index.ts";
import type { Checker } from "./checker.ts";
import { digestOf } from "./files.ts";
import type { Banner, Compiler, Digests, FromPanel, FromRun, Scene, ToPanel } from "./messages.ts";
import { onDidMove } from "./moves.ts";
import type { RunOutput } from "./run-output.ts";
import { rangeOf, uriOf } from "./sources.ts";
import { type Request, type Resolved, Subject } from "./subject.ts";
import { startWorker } from "./workers.ts";

export interface Services {
  checker: Checker;
  compiler: Compiler;
  output: RunOutput;
}

interface Run {
  id: number;
  worker: Worker;
  /** Unset until the model is loaded. */
  digests?: Digests;
}

const CHANGED: Banner = { tone: "info", text: "The model has changed. Press Run for the new one.", hasPlace: false };

/** A run reads its plant's files after the model's own. */
function worldFiles(digests: Digests, modelFiles: string[]): string[] {
  return Object.keys(digests).slice(modelFiles.length);
}

/** By what the files hold, in the order in which they were read, so that a rename alone is no change. */
function differs(digests: Digests, { source, files }: Resolved): boolean {
  return (
    [...files, ...worldFiles(digests, files)].map((path) => digestOf(readFile(source.open, path))).join() !==
    Object.values(digests).join()
  );
}

export class DiagramPanel {
  private subject: Subject;
  private run: Run | undefined;
  private scene: Scene | null = null;
  private banner: Banner | null = null;
  private firstError: Diagnostic | undefined;
  /** Counts what was asked for, so that the answer to an older request is dropped. */
  private turn = 0;
  private isStarting = false;
  private platform = false;
  /** A closed panel throws when it is touched. */
  private isClosed = false;

  constructor(
    private readonly panel: WebviewPanel,
    request: Request,
    private readonly services: Services,
  ) {
    const { checker } = services;
    this.subject = new Subject(checker, request);
    const held = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message)),
      checker.onDidCheck(() => this.follow()),
      onDidMove((move) => {
        this.subject.follow(move);
        checker.changed();
      }),
    );
    panel.onDidDispose(() => {
      this.isClosed = true;
      held.dispose();
      checker.watchShown([]);
      this.endRun();
    });
  }

  get request(): Request {
    return this.subject.request;
  }

  /** Brings the panel forward with this model. Another model than it had ends the run. */
  show(request: Request): void {
    const { file, system } = this.request;
    if (request.file !== file || (request.system ?? system) !== system) {
      this.subject = new Subject(this.services.checker, request);
      this.endRun();
      this.setScene(null);
    }
    this.panel.reveal();
  }

  async start(): Promise<void> {
    this.endRun();
    const id = this.turn;
    this.isStarting = true;
    // The disk may have changed a moment ago.
    this.services.checker.changed();
    const resolved = await this.subject.resolve();
    if (id !== this.turn) return;
    this.isStarting = false;
    if (!this.present(resolved)) return;
    const source = { ...resolved.source, platform: this.platform };
    const run = { id, worker: startWorker({ source, isEndless: !resolved.hasDuration }) };
    this.run = run;
    this.services.output.begin();
    run.worker.on("message", (message: FromRun) => this.run === run && this.relay(run, message));
    run.worker.on("error", (error) => this.run === run && this.fail(error));
  }

  stop(): void {
    if (this.run) this.services.output.append("── Stopped\n");
    this.endRun();
    this.follow();
  }

  /** Draws the model as it is now, or says that the run is of an older one. */
  async follow(): Promise<void> {
    if (this.isStarting) return;
    const turn = ++this.turn;
    try {
      const resolved = await this.subject.resolve();
      if (turn !== this.turn || !this.present(resolved)) return;
      if (this.run) {
        const { digests } = this.run;
        this.setBanner(digests && differs(digests, resolved) ? CHANGED : null);
        return;
      }
      const loaded = await this.services.compiler.describe({ ...resolved.source, platform: this.platform });
      if (turn !== this.turn) return;
      if ("errors" in loaded) this.refuse(loaded.errors);
      else this.setScene({ model: loaded.model, run: null });
    } catch (error) {
      if (turn === this.turn) this.fail(error);
    }
  }

  /** Names the panel after the model and watches its files. Says whether the model is there. */
  private present({ source, files }: Resolved): boolean {
    const name = posix.basename(source.file);
    this.panel.title = `Diagram: ${name}`;
    this.services.checker.watchShown([...files, ...worldFiles(this.run?.digests ?? {}, files)]);
    if (readFile(source.open, source.file) !== undefined) return true;
    this.setBanner({ tone: "error", text: `${name} is gone. Open a model, and press ▶ there.`, hasPlace: false });
    return false;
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
      else if (message.update.type === "model") this.setScene({ model: message.update.model, run: run.id });
      else this.post(message);
    } else if ("model" in message.loaded) {
      run.digests = message.digests;
      this.setScene({ model: message.loaded.model, run: run.id });
      this.follow();
    } else {
      for (const { text } of message.loaded.errors) output.append(`${text.trimEnd()}\n`);
      this.endRun();
      this.refuse(message.loaded.errors);
    }
  }

  private receive(message: FromPanel): void {
    switch (message.type) {
      case "ready":
        this.post({ type: "scene", scene: this.scene });
        this.post({ type: "banner", banner: this.banner });
        this.post({ type: "platform", isOn: this.platform });
        break;
      case "platform":
        this.platform = message.isOn;
        if (this.run || this.isStarting) this.start();
        else this.follow();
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
    const model = uriOf(this.request.file);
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

  private post(message: ToPanel): void {
    if (!this.isClosed) this.panel.webview.postMessage(message);
  }
}
