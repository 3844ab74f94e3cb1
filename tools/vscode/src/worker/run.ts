// One run: commands come in, and frames and the trace's text go out.

import type { MessagePort } from "node:worker_threads";
import { Session } from "arche-sim";
import { formatDuration } from "../../../../web/src/view/index.ts";
import type { FromRun, Source, ToRun } from "../messages.ts";
import { openSource } from "./compiler.ts";
import { FrameGate } from "./frame-gate.ts";
import { TraceLog } from "./trace-log.ts";

export async function serveRun(source: Source, port: MessagePort): Promise<void> {
  const post = (message: FromRun): void => port.postMessage(message);
  const print = (text: string): void => post({ type: "output", text });

  const remarks: string[] = [];
  const simulator = await openSource(source, { onDiagnostic: ({ text }) => remarks.push(`${text.trimEnd()}\n`) });
  if (Array.isArray(simulator)) {
    post({ type: "loaded", loaded: { errors: simulator } });
    return;
  }
  const session = new Session(simulator);
  const { model } = session;
  post({ type: "loaded", loaded: { model } });
  print(`── ${model.system}, seed ${model.seed}, for ${formatDuration(model.end)}\n${remarks.join("")}`);

  const log = new TraceLog(simulator, print);
  log.follow(performance.now());
  simulator.onChange(() => log.follow(performance.now()));

  const gate = new FrameGate((frame) => post({ type: "update", update: { type: "frame", frame } }));
  session.subscribe((update) =>
    update.type === "frame" ? gate.offer(update.frame) : post({ type: "update", update }),
  );
  port.on("message", (message: ToRun) => (message.type === "drawn" ? gate.open() : session.send(message.command)));
  session.send({ type: "play" });
}
