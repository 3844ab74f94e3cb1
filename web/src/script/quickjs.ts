// QuickJS as a WebAssembly module, in a memory with a ceiling. This uses the package's C interface alone: its wrappers
// keep state on the JavaScript side, which a copy of the memory would miss.
import createModule from "@jitl/quickjs-wasmfile-release-sync/emscripten-module";
import { QuickJSFFI } from "@jitl/quickjs-wasmfile-release-sync/ffi";
import type { EmscriptenModuleLoaderOptions, QuickJSEmscriptenModule } from "quickjs-emscripten-core";

const PAGE_BYTES = 65536;
const LEAST_BYTES = 16 * 2 ** 20;
// The 64 MB of engine/script/host.h, and the module's own stack and data.
const MOST_BYTES = 70 * 2 ** 20;

export interface QuickJs {
  module: QuickJSEmscriptenModule;
  memory: WebAssembly.Memory;
  ffi: QuickJSFFI;
  /** Called after each attempt to grow the memory. A failed one may be followed by a smaller. */
  onGrowth(hasGrown: boolean): void;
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
  const quickJs: QuickJs = {
    module,
    memory,
    ffi: new QuickJSFFI(module),
    onGrowth: () => undefined,
    renew() {
      instantiate();
      quickJs.ffi = new QuickJSFFI(module);
    },
  };
  memory.grow = (pages) => {
    try {
      const before = WebAssembly.Memory.prototype.grow.call(memory, pages);
      quickJs.onGrowth(true);
      return before;
    } catch (error) {
      quickJs.onGrowth(false);
      throw error;
    }
  };
  return quickJs;
}
