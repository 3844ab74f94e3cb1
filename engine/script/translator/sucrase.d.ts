// Sucrase ships these modules and their types in different folders.
declare module "sucrase/dist/esm/parser/index.js" {
  export { parse } from "sucrase/dist/types/parser/index.js";
}

declare module "sucrase/dist/esm/parser/tokenizer/index.js" {
  export { IdentifierRole, isDeclaration } from "sucrase/dist/types/parser/tokenizer/index.js";
}

declare module "sucrase/dist/esm/parser/tokenizer/types.js" {
  export { formatTokenType } from "sucrase/dist/types/parser/tokenizer/types.js";
}

declare module "sucrase/dist/esm/parser/tokenizer/state.js" {
  export { default } from "sucrase/dist/types/parser/tokenizer/state.js";
}
