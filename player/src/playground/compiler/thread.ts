// The compiler's worker, as the page sees it.

import { RemoteCalls } from "../../../../web/language/remote.ts";
import { carried, unpack } from "../../page.ts";
import { hasMujoco } from "../../stage/mujoco.ts";
import type { Compiler } from "./protocol.ts";

const script = unpack(carried("arche-worker"))
  .blob()
  .then((blob) => URL.createObjectURL(blob.slice(0, blob.size, "text/javascript")));

let worker: Promise<Worker> | undefined;
const calls = new RemoteCalls<Compiler>((call) => {
  worker?.then((started) => started.postMessage(call));
});

export const compiler = calls.proxy;

/** Ends what the worker is doing, and starts another. Every call that waits is rejected. */
export function restartCompiler(): void {
  worker?.then((old) => old.terminate());
  calls.abandon(new Error("the compiler was stopped"));
  worker = script.then((address) =>
    Object.assign(new Worker(address), {
      onmessage: ({ data }: MessageEvent) => calls.settle(data),
      onerror: ({ message }: ErrorEvent) => calls.abandon(new Error(message)),
    }),
  );
  // A failure here shows in the calls that follow.
  compiler.start(carried("arche-compiler"), hasMujoco).catch(() => undefined);
}

restartCompiler();
