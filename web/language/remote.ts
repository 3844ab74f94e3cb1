// Calls on the compiler in another thread. Arguments and results are plain data, and an error keeps only its message.

export interface Call {
  id: number;
  name: string;
  args: unknown[];
}

export type Answer = { id: number; result: unknown } | { id: number; failure: string };

type Methods<Target> = Record<keyof Target, (...args: never[]) => Promise<unknown>>;

export class RemoteCalls<Target extends Methods<Target>> {
  /** Each of its methods sends a call. */
  readonly proxy: Target;
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  private count = 0;

  constructor(send: (call: Call) => void) {
    const method =
      (name: string) =>
      (...args: unknown[]): Promise<unknown> =>
        new Promise((resolve, reject) => {
          const id = this.count++;
          send({ id, name, args });
          this.waiting.set(id, { resolve, reject });
        });
    this.proxy = new Proxy({}, { get: (_, name) => method(String(name)) }) as Target;
  }

  settle(answer: Answer): void {
    const waiter = this.waiting.get(answer.id);
    this.waiting.delete(answer.id);
    if ("failure" in answer) waiter?.reject(new Error(answer.failure));
    else waiter?.resolve(answer.result);
  }

  /** The thread is gone, so every call that waits is rejected. */
  abandon(error: unknown): void {
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }
}

export async function answerTo<Target extends Methods<Target>>(
  { id, name, args }: Call,
  target: Target,
): Promise<Answer> {
  try {
    return { id, result: await target[name as keyof Target](...(args as never[])) };
  } catch (error) {
    return { id, failure: error instanceof Error ? error.message : String(error) };
  }
}
