// tools/dev/package/bundle.mjs points these names at what Emscripten wrote.

declare module "arche-library" {
  const create: (options: object) => Promise<unknown>;
  export default create;
}

declare module "arche-archec" {
  const create: (options: object) => Promise<unknown>;
  export default create;
}

/** A WebAssembly module, compressed with gzip, in base64. */
declare module "packed:*" {
  const packed: string;
  export default packed;
}
