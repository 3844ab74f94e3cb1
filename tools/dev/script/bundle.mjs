// node tools/dev/script/bundle.mjs ENTRY OUT [PREFIX]
// Bundles a TypeScript module as one line that, after PREFIX, evaluates to the module's default export.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { Failure, main } from "../setup/commands.mjs";

await main(async () => {
  const [entry, out, prefix = ""] = process.argv.slice(2);
  if (!entry || !out) throw new Failure("usage: node tools/dev/script/bundle.mjs ENTRY OUT [PREFIX]");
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
  writeFileSync(out, `${prefix}(() => {${outputFiles[0]?.text.trim()} return bundle.default })()`);
});
