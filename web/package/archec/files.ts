// Mends the places where Emscripten's files under Node differ from a native program's.

import { fstatSync } from "node:fs";
import { isatty } from "node:tty";

interface Stream {
  nfd: number;
  seekable: boolean;
  tty: unknown;
}

export interface Files {
  FS: {
    getStream(descriptor: number): Stream;
    open(...args: unknown[]): Stream;
    write(...args: unknown[]): number;
  };
  PATH: { join2(folder: string, path: string): string };
}

// As WASI numbers it.
const EAGAIN = 6;
const pause = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export function mendFiles({ FS, PATH }: Files): void {
  // It takes the standard streams for terminals, whatever they are.
  const terminal = { ops: { ioctl_tiocgwinsz: () => [0, 0] } };
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = isatty(descriptor) && terminal;

  // It would drop `link/..` from a path, where the system follows the link.
  PATH.join2 = (folder, path) => `${folder}/${path}`;

  const { open, write } = FS;
  // It would read and write a pipe at a position.
  FS.open = (...args) => {
    const stream = open(...args);
    stream.seekable = fstatSync(stream.nfd).isFile();
    return stream;
  };
  // It cannot wait for room in a pipe that another process has made non-blocking.
  FS.write = (...args) => {
    for (;;) {
      try {
        return write(...args);
      } catch (error) {
        if (Object(error).errno !== EAGAIN) throw error;
        Atomics.wait(pause, 0, 0, 1);
      }
    }
  };
}
