// The bundler points this name at the loader that Emscripten wrote.
declare module "arche-runtime" {
  const createRuntime: import("../../web/src/index.ts").RuntimeFactory;
  export default createRuntime;
}
