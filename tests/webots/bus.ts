// A real Zenoh router on loopback, and a separate client that plays the rest of the robot.
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { decode, encode } from "@msgpack/msgpack";
import { onTestFinished } from "vitest";
import { Child, standInHome } from "./bridge.ts";

export const execution = "a123456789abcdef0123456789abcdef";
export const encoding = "phoxal/v0;codec=1";
const front = `phoxal/${execution}/`;
const peerPath = join(standInHome, "bus_peer");

export interface Message {
  /** The key, after the execution and `robot/component/`. */
  topic: string;
  encoding: string;
  congestion: string;
  attachmentHex: string;
  payloadHex: string;
  sequence: number;
  position?: number;
  timeline: bigint;
  milliseconds: number;
  payload: Record<string, unknown>;
}

interface Attachment {
  sequence: number;
  stream_position?: { sequence: number };
  produced_at: { timeline: bigint; earliest_ticks: number | bigint };
}

export const clock = "runtime/simulation/clock";
export const hexOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

function readMessage(line: string): Message {
  const [, key = "", encoding = "", congestion = "", attachmentHex = "", payloadHex = ""] = line.split(" ");
  const attachment = decode(Buffer.from(attachmentHex, "hex"), { useBigInt64: true }) as Attachment;
  return {
    topic: key.slice(front.length).replace("robot/component/", ""),
    ...{ encoding, congestion, attachmentHex, payloadHex },
    sequence: attachment.sequence,
    position: attachment.stream_position?.sequence,
    timeline: attachment.produced_at.timeline,
    milliseconds: Number(attachment.produced_at.earliest_ticks) / 1e6,
    payload: decode(Buffer.from(payloadHex, "hex")) as Record<string, unknown>,
  };
}

async function freeEndpoint(): Promise<string> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return `tcp/127.0.0.1:${port}`;
}

export class Bus {
  private barriers = 0;

  private constructor(
    readonly endpoint: string,
    readonly router: Child,
    readonly peer: Child,
  ) {}

  static async start({ id = execution, endpoint = "" } = {}): Promise<Bus> {
    endpoint ||= await freeEndpoint();
    const router = new Child(peerPath, ["router", endpoint, id]);
    await router.until(() => router.out.includes("open"));
    router.write("watch barrier/*");
    const bus = new Bus(endpoint, router, new Child(peerPath, ["client", endpoint]));
    bus.peer.write(`listen ${front}**`);
    bus.peer.write(`watch ${front}liveliness/**`);
    await bus.settle();
    return bus;
  }

  flags(bundle: string): string[] {
    return ["--bundle-root", bundle, "--connect", this.endpoint];
  }

  /** Waits until the router has had all that the client has said. */
  async settle(): Promise<void> {
    const key = `barrier/${++this.barriers}`;
    this.peer.write(`hold ${key}`);
    await this.router.until(() => this.router.out.includes(`alive ${key}`));
  }

  /** What the bridge has published, once this many clocks have come. */
  async messages(clocks: number): Promise<Message[]> {
    await this.peer.until(() => this.peer.out.filter((line) => line.includes(clock)).length >= clocks);
    return this.peer.out.filter((line) => line.startsWith("message ") && !line.includes("/command ")).map(readMessage);
  }

  /** Each Ready lease that came, or went, as its participant, its producer and, if it went, when. */
  leases(change: "alive" | "gone"): { participant: string; producer: string; at: bigint }[] {
    return this.peer.out
      .filter((line) => line.startsWith(`${change} `))
      .map((line) => {
        const [, key = "", at = "0"] = line.split(" ");
        const [participant = "", producer = ""] = key.slice(`${front}liveliness/participants/`.length).split("/");
        return { participant, producer, at: BigInt(at) };
      });
  }
}

/** A participant that commands motors. */
export class Producer {
  sequence = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly bus: Bus,
    private readonly participant = "drive",
    readonly id = "1000000000000000000000000000002a",
  ) {
    onTestFinished(() => this.fallSilent());
  }

  ready(isReady = true): this {
    this.bus.peer.write(`${isReady ? "hold" : "drop"} ${front}liveliness/participants/${this.participant}/${this.id}`);
    return this;
  }

  attachment(): string {
    const producer = Buffer.from(this.id, "hex").reverse();
    const source = { Participant: { participant: this.participant, producer } };
    return hexOf(encode({ codec: 1, sequence: this.sequence++, produced_at: null, source }));
  }

  put(instance: string, payloadHex: string, attachmentHex = this.attachment(), name = encoding): void {
    const key = `${front}robot/component/${instance}/motor/motor/command`;
    this.bus.peer.write(`put ${key} ${name} ${attachmentHex} ${payloadHex}`);
  }

  /** Does this at 50 Hz, in place of what it did before. */
  repeat(action: () => void): void {
    this.fallSilent();
    this.timer = setInterval(action, 20);
  }

  /** Keeps sending these commands, by instance. */
  command(commands: Record<string, unknown>): void {
    this.repeat(() => {
      for (const [instance, command] of Object.entries(commands)) {
        this.put(instance, hexOf(encode(command, { forceFloat32: true })));
      }
    });
  }

  fallSilent(): void {
    clearInterval(this.timer);
  }
}
