// QuickJS as a WebAssembly module, in a memory with a ceiling. This uses the package's C interface alone: its wrappers
// keep state on the JavaScript side, which a copy of the memory would miss.
import createModule from "@jitl/quickjs-wasmfile-release-sync/emscripten-module";
import { QuickJSFFI } from "@jitl/quickjs-wasmfile-release-sync/ffi";
import type { EmscriptenModuleLoaderOptions, QuickJSEmscriptenModule } from "quickjs-emscripten-core";

const PAGE_BYTES = 65536;
const LEAST_BYTES = 16 * 2 ** 20;
// The 64 MB of engine/script/host.h, a quarter more for garbage, and the module's own stack and data.
const MOST_BYTES = 86 * 2 ** 20;

export interface QuickJs {
  module: QuickJSEmscriptenModule;
  memory: WebAssembly.Memory;
  ffi: QuickJSFFI;
  /** Called after each attempt to grow the memory. A failed one may be followed by a smaller. */
  onGrowth(hasGrown: boolean): void;
  /** Whether a block of this size could be allocated. Asking does not call `onGrowth`. */
  hasRoom(bytes: number, mayGrow: boolean): boolean;
  /** Replaces an instance that an exception has left in the middle of a call. The memory must be loaded again. */
  renew(): void;
}

export async function loadQuickJs(wasmBinary: BufferSource): Promise<QuickJs> {
  const memory = new WebAssembly.Memory({ initial: LEAST_BYTES / PAGE_BYTES, maximum: MOST_BYTES / PAGE_BYTES });
  const compiled = await WebAssembly.compile(wasmBinary);
  let instantiate = (): void => undefined;
  const options: EmscriptenModuleLoaderOptions = {
    wasmMemory: memory,
    instantiateWasm(imports, adopt) {
      instantiate = () => adopt(new WebAssembly.Instance(compiled, imports));
      WebAssembly.instantiate(compiled, imports).then(adopt);
      return {};
    },
  };
  const module = await createModule(options);
  const grow = (pages: number): number => WebAssembly.Memory.prototype.grow.call(memory, pages);
  const refuse = (): never => {
    throw new RangeError("the memory may not grow");
  };
  const growAndTell = (pages: number): number => {
    try {
      const before = grow(pages);
      quickJs.onGrowth(true);
      return before;
    } catch (error) {
      quickJs.onGrowth(false);
      throw error;
    }
  };
  const quickJs: QuickJs = {
    module,
    memory,
    ffi: new QuickJSFFI(module),
    onGrowth: () => undefined,
    hasRoom(bytes, mayGrow) {
      memory.grow = mayGrow ? grow : refuse;
      const block = module._malloc(bytes);
      module._free(block);
      memory.grow = growAndTell;
      return block !== 0;
    },
    renew() {
      instantiate();
      quickJs.ffi = new QuickJSFFI(module);
    },
  };
  memory.grow = growAndTell;
  return quickJs;
}
