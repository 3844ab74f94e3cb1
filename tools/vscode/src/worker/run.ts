// One run: commands come in, and frames and the trace's text go out.

import type { MessagePort } from "node:worker_threads";
import { Session } from "arche-sim";
import { formatDuration } from "../../../../web/src/view/index.ts";
import { digestOf } from "../files.ts";
import type { Digests, FromRun, RunRequest, ToRun } from "../messages.ts";
import { openSource } from "./compiler.ts";
import { FrameGate } from "./frame-gate.ts";
import { TraceLog } from "./trace-log.ts";

export async function serveRun({ source, isEndless }: RunRequest, port: MessagePort): Promise<void> {
  const post = (message: FromRun): void => port.postMessage(message);
  const print = (text: string): void => post({ type: "output", text });

  const remarks: string[] = [];
  const digests: Digests = {};
  const simulator = await openSource(source, {
    onRead: (path, content) => {
      digests[path] = digestOf(content);
    },
    onDiagnostic: ({ text }) => remarks.push(`${text.trimEnd()}\n`),
  });
  if (Array.isArray(simulator)) {
    post({ type: "loaded", loaded: { errors: simulator }, digests });
    return;
  }
  simulator.endless = isEndless;
  const session = new Session(simulator);
  const { model } = session;
  post({ type: "loaded", loaded: { model }, digests });
  const length = isEndless ? "until it is stopped" : `for ${formatDuration(model.end)}`;
  print(
    `── ${model.system}, seed ${model.seed}, ${model.platform.isOn ? "platform on, " : ""}${length}\n${remarks.join("")}`,
  );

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
