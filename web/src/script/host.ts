// The page's half of `ScriptHost`; engine/script/host.h says what each method does, and wasm/script_host.cpp calls them.
import type {
  BorrowedHeapCharPointer,
  EvalDetectModule,
  EvalFlags,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointer,
  JSContextPointerPointer,
  JSRuntimePointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
} from "quickjs-emscripten-core";
import { type Image, loadImage, saveImage } from "./images.ts";
import { loadQuickJs, type QuickJs } from "./quickjs.ts";

// Room for the levels that engine/script/prelude/stack.ts allows. More would overflow the browser's own stack first.
const STACK_BYTES = 256 * 1024;
// More than a body can allocate between two checks of the room that is left.
const SPARE_BYTES = 4 * 2 ** 20;
// QuickJS goes astray if it runs out of memory again while it makes the error for running out. So this much is held back.
const RESERVE_BYTES = 64 * 1024;
const FIRST_COLLECTION_BYTES = 256 * 1024;
// As in engine/script/native/quickjs_host.cpp.
const JOBS_IN_POLL = 400;
const REQUEST = 1 as HostRefId;
const DRAIN = 2 as HostRefId;
// `ScriptAsk::Work`, of engine/script/protocol.h.
const WORK = 14;
// As in engine/script/host.h.
const SHARED_NUMBERS = 64;
const SHARED_BYTES = SHARED_NUMBERS * Float64Array.BYTES_PER_ELEMENT;
const GO_ON = 0;
const HALT = 2;

type Value = JSValuePointer | JSValueConstPointer;
type Saved = Image & { entry: JSValuePointer; reserve: number };
type Answer<T> = (kind: number, first: number, second: number, value: T) => number | string | undefined;

export class ScriptHost {
  /** Those of the latest image. */
  imageBytes = 0;

  private readonly runtime: JSRuntimePointer;
  private readonly context: JSContextPointer;
  /** Room for the arguments of a call, which QuickJS copies before it runs anything. */
  private readonly scratch: number;
  /** Where the shared numbers are. */
  private readonly numbers: number;
  private readonly thresholdAt: number;
  private readonly pristine: Saved;
  private shared = new Float64Array();
  private entry = 0 as JSValuePointer;
  private engine!: { answerNumber: Answer<number>; answerText: Answer<string>; poll(): number };
  /** The block that is held back, or 0. */
  private reserve = 0;
  private depth = 0;
  private ranOut = false;
  private wasShortOfRoom = false;
  private isBroken = false;

  constructor(private readonly quickJs: QuickJs) {
    const { ffi, module, memory } = quickJs;
    this.runtime = ffi.QTS_NewRuntime();
    this.thresholdAt =
      this.runtime / 4 + new Uint32Array(memory.buffer, this.runtime, 64).indexOf(FIRST_COLLECTION_BYTES);
    if (this.thresholdAt < this.runtime / 4) throw new Error("this QuickJS is not the version that was built for");
    this.context = ffi.QTS_NewContext(this.runtime, 0 as IntrinsicsFlags);
    this.scratch = module._malloc(16);
    this.numbers = module._malloc(SHARED_BYTES);
    ffi.QTS_RuntimeSetMaxStackSize(this.runtime, STACK_BYTES);
    ffi.QTS_RuntimeEnableInterruptHandler(this.runtime);
    Object.assign(module, {
      callbacks: {
        callFunction: (_: unknown, __: unknown, ___: unknown, count: number, values: Value, which: HostRefId) =>
          which === DRAIN ? this.drain() : this.request(count, values),
        shouldInterrupt: () => this.poll(),
        freeHostRef: () => undefined,
      },
    });
    quickJs.onGrowth = (hasGrown) => {
      this.ranOut = !hasGrown;
      if (!hasGrown) this.releaseReserve();
      this.collectGarbage();
    };
    this.holdReserve();
    this.pristine = this.save();
  }

  connect(answerNumber: Answer<number>, answerText: Answer<string>, poll: () => number): void {
    this.engine = { answerNumber, answerText, poll };
  }

  /** Gives what went wrong, or nothing. */
  start(source: string): string {
    this.load(this.pristine);
    const { ffi, module } = this.quickJs;
    const connect = this.withText(source, (text) =>
      ffi.QTS_Eval(this.context, text, module.lengthBytesUTF8(source), "model", 0 as EvalDetectModule, 0 as EvalFlags),
    );
    const problem = this.thrown(connect, "message");
    if (problem !== undefined) return problem;
    const ways = [REQUEST, DRAIN].map((which) => ffi.QTS_NewFunction(this.context, "host", 4, false, which));
    const numbers = ffi.QTS_NewArrayBuffer(this.context, this.numbers as never, SHARED_BYTES);
    this.entry = this.call(connect, [...ways, numbers]);
    return this.thrown(this.entry, "message") ?? "";
  }

  /** Gives the stack trace of what was thrown; or null when the browser's stack overflowed, and all is lost. */
  enter(...numbers: [action: number, first: number, second: number]): string | null | undefined {
    const { ffi } = this.quickJs;
    this.depth++;
    try {
      if (this.isBroken) return null;
      this.holdReserve();
      const values = numbers.map((number) => ffi.QTS_NewFloat64(this.context, number));
      const result = this.call(this.entry, values);
      const trace = this.thrown(result, "stack");
      this.free(result, ...values);
      if (this.depth === 1) this.drain();
      ffi.QTS_RuntimeSetMaxStackSize(this.runtime, STACK_BYTES);
      return this.isBroken ? null : trace;
    } catch {
      this.isBroken = true;
      return null;
    } finally {
      this.depth--;
    }
  }

  /** These two copy from and to a stretch of the engine's memory. */
  putNumbers(memory: Float64Array, first: number, count: number): void {
    const shared = this.sharedNumbers();
    for (let i = 0; i < count; i++) shared[i] = memory[first + i] as number;
  }

  getNumbers(memory: Float64Array, first: number, count: number): void {
    const shared = this.sharedNumbers();
    for (let i = 0; i < count; i++) memory[first + i] = shared[i] as number;
  }

  ranOutOfMemory(): boolean {
    const { ranOut } = this;
    this.ranOut = false;
    return ranOut;
  }

  /**
   * This build of QuickJS cannot tell the size of a block, so it would collect far too seldom, and it exports no way to
   * ask. With its threshold at zero, it collects when it next makes an object.
   */
  collectGarbage(): void {
    new Uint32Array(this.quickJs.memory.buffer)[this.thresholdAt] = 0;
  }

  save(): Saved {
    const image = saveImage(this.quickJs.memory);
    this.imageBytes = image.bytes;
    return { ...image, entry: this.entry, reserve: this.reserve };
  }

  load(image: Saved): void {
    if (this.isBroken) this.quickJs.renew();
    this.isBroken = false;
    this.ranOut = false;
    this.entry = image.entry;
    this.reserve = image.reserve;
    this.imageBytes = image.bytes;
    loadImage(this.quickJs.memory, image);
  }

  /** A view is emptied when its memory grows. */
  private sharedNumbers(): Float64Array {
    if (this.shared.length === 0)
      this.shared = new Float64Array(this.quickJs.memory.buffer, this.numbers, SHARED_NUMBERS);
    return this.shared;
  }

  private holdReserve(): void {
    const { quickJs } = this;
    if (this.reserve === 0 && !this.ranOut && quickJs.hasRoom(RESERVE_BYTES, false))
      this.reserve = quickJs.module._malloc(RESERVE_BYTES);
  }

  /** This is called inside the allocation that fails, which by then has no more use for the lists of free blocks. */
  private releaseReserve(): void {
    this.quickJs.module._free(this.reserve);
    this.reserve = 0;
  }

  /** An allocation that fails cannot be tried again, so garbage must go before the memory is full. */
  private makeRoom(bytes: number): void {
    const { quickJs } = this;
    this.holdReserve();
    if (new Uint32Array(quickJs.memory.buffer)[this.thresholdAt] === 0) return;
    const isShort = !quickJs.hasRoom(bytes + SPARE_BYTES, false);
    if (isShort) this.collectGarbage();
    // The last collection did not help, and the next should not be soon.
    if (isShort && this.wasShortOfRoom) quickJs.hasRoom(2 * SPARE_BYTES, true);
    this.wasShortOfRoom = isShort;
  }

  private poll(): 0 | 1 {
    this.makeRoom(0);
    const verdict = this.isBroken ? HALT : this.engine.poll();
    // With no stack, every call fails, and so does every promise job.
    if (verdict === HALT) this.quickJs.ffi.QTS_RuntimeSetMaxStackSize(this.runtime, 1);
    return verdict === GO_ON ? 0 : 1;
  }

  private request(count: number, values: Value): JSValuePointer {
    const { ffi } = this.quickJs;
    const at = (index: number): Value => ffi.QTS_ArgvGetJSValueConstPointer(values, index);
    const number = (index: number): number => ffi.QTS_GetFloat64(this.context, at(index));
    const kind = number(0);
    if (kind === WORK) this.makeRoom(number(2));
    const answer =
      count > 4
        ? this.engine.answerText(kind, number(1), number(2), this.textOf(at(4)))
        : this.engine.answerNumber(kind, number(1), number(2), number(3));
    if (answer === undefined) return ffi.QTS_Throw(this.context, ffi.QTS_GetNull());
    if (typeof answer === "number") return ffi.QTS_NewFloat64(this.context, answer);
    return this.withText(answer, (text) => ffi.QTS_NewString(this.context, text));
  }

  /** Gives a null pointer, which QuickJS takes for `undefined`. */
  private drain(): JSValuePointer {
    const { ffi } = this.quickJs;
    for (let batch = 0; ffi.QTS_IsJobPending(this.runtime); batch++) {
      if (batch > 0) this.poll();
      this.free(ffi.QTS_ExecutePendingJob(this.runtime, JOBS_IN_POLL, this.scratch as JSContextPointerPointer));
    }
    return 0 as JSValuePointer;
  }

  private call(callee: Value, values: Value[]): JSValuePointer {
    const { ffi, memory } = this.quickJs;
    new Uint32Array(memory.buffer, this.scratch, values.length).set(values);
    return ffi.QTS_Call(
      this.context,
      callee,
      ffi.QTS_GetUndefined(),
      values.length,
      this.scratch as JSValueConstPointerPointer,
    );
  }

  private free(...values: JSValuePointer[]): void {
    for (const value of values) {
      if (value !== 0) this.quickJs.ffi.QTS_FreeValuePointer(this.context, value);
    }
  }

  /** A property of what a call threw, if it threw. */
  private thrown(result: JSValuePointer, property: string): string | undefined {
    const { ffi } = this.quickJs;
    const error = ffi.QTS_ResolveException(this.context, result);
    if (error === 0) return undefined;
    const key = this.withText(property, (text) => ffi.QTS_NewString(this.context, text));
    const value = ffi.QTS_GetProp(this.context, error, key);
    const text = this.textOf(value);
    this.free(error, key, value);
    return text;
  }

  private textOf(value: Value): string {
    const { ffi, module } = this.quickJs;
    const characters = ffi.QTS_GetString(this.context, value);
    const text = module.UTF8ToString(characters);
    if (characters !== 0) ffi.QTS_FreeCString(this.context, characters);
    return text;
  }

  private withText<T>(text: string, use: (characters: BorrowedHeapCharPointer) => T): T {
    const { module } = this.quickJs;
    const size = module.lengthBytesUTF8(text) + 1;
    const characters = module._malloc(size) as BorrowedHeapCharPointer;
    // With no room, the body is about to be stopped, and any text will do.
    module.stringToUTF8(text, (characters || this.scratch) as never, characters === 0 ? 1 : size);
    const result = use((characters || this.scratch) as BorrowedHeapCharPointer);
    module._free(characters);
    return result;
  }
}

/** `wasmBinary` is the `.wasm` file of @jitl/quickjs-wasmfile-release-sync. A host serves one runtime. */
export async function createScriptHost(wasmBinary: BufferSource): Promise<ScriptHost> {
  return new ScriptHost(await loadQuickJs(wasmBinary));
}
