// npm run build [-- --dev --native-only --sanitize --target NAME]
import { parseArgs } from "node:util";
import { main } from "./commands.mjs";
import { build, buildFlags, setUp } from "./pipeline.mjs";

await main(async () => {
  const { values } = parseArgs({ options: { ...buildFlags, target: { type: "string", multiple: true } } });
  await setUp();
  await build(values);
});
