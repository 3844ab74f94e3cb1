// A new instance of one of our WebAssembly modules, from code that is compiled already.

/** `create` is the loader that Emscripten wrote. The instance has a memory of its own, which goes when nothing refers to it. */
export function instantiate<Instance>(
  create: (options: object) => Promise<Instance>,
  compiled: WebAssembly.Module,
  hosts: object = {},
): Promise<Instance> {
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, adopt: (instance: WebAssembly.Instance) => void): object =>
      WebAssembly.instantiate(compiled, imports).then(adopt).catch(reject);
    create({ ...hosts, instantiateWasm, locateFile: (name: string) => name }).then(resolve, reject);
  });
}
