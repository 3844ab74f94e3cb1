// node tools/script/bundle.mjs ENTRY OUT
// Bundles a TypeScript module for QuickJS, as one line that evaluates to the module's default export.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { Failure, main } from "../setup/commands.mjs";

await main(async () => {
  const [entry, out] = process.argv.slice(2);
  if (!entry || !out) throw new Failure("usage: node tools/script/bundle.mjs ENTRY OUT");
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "iife",
    globalName: "bundle",
    target: "es2023",
    // Otherwise a line break in a string is written as itself.
    supported: { "template-literal": false },
    legalComments: "none",
    write: false,
  });
  writeFileSync(out, `(() => {${outputFiles[0]?.text.trim()} return bundle.default })()`);
});
