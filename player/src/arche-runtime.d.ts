// The bundler points these names at the loaders that Emscripten wrote.
declare module "arche-runtime" {
  const createRuntime: import("../../web/src/index.ts").RuntimeFactory;
  export default createRuntime;
}

declare module "arche-compiler" {
  const createCompiler: (options: object) => Promise<import("../../web/package/native.ts").NativeCompiler>;
  export default createCompiler;
}
