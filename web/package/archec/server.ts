// The server of `--serve`, which keeps the rules of tools/archec/serving/page_server.h. It runs in the main thread, since
// the worker never leaves the command.

import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { PORT, type ServerOrder } from "./signals.ts";

const documents = new Map<string, { mediaType: string; text: string }>();

export function obey(order: ServerOrder, signals: Int32Array): void {
  if (order.type === "publish") {
    documents.set(order.path, order);
    return;
  }
  const tell = (port: number): void => {
    Atomics.store(signals, PORT, port);
    Atomics.notify(signals, PORT);
  };
  const server = createServer(({ url = "", method, headers }, response) => {
    const found = method === "GET" || method === "HEAD" ? documents.get(url.replace(/\?.*/, "")) : undefined;
    const isForThisMachine = /^(127\.0\.0\.1|localhost)(:|$)/.test(headers.host ?? "");
    response.setHeader("Cache-Control", "no-store").setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Connection", "close");
    if (!isForThisMachine) response.writeHead(403).end();
    else if (!found) response.writeHead(404).end();
    else response.writeHead(200, { "Content-Type": found.mediaType }).end(found.text);
  });
  // The process ends with its worker, whatever a browser has open.
  server.unref().on("connection", (socket) => socket.unref());
  server.on("error", () => tell(-1));
  server.listen(order.port, "127.0.0.1", () => tell((server.address() as AddressInfo).port));
}
