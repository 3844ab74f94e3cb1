// Records what a release gives:  node tests/promises/record.mjs BUILD [NAME...]
// BUILD is the build/ folder of a checkout of that release, after `npm run build`. Only the uses that have no recording
// yet are recorded, and those that are named, so that no promise is replaced by accident.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { condense, readRecordings, writeRecordings } from "./recording.mjs";
import { uses } from "./uses.mjs";

function refuse(text) {
  console.error(`record.mjs: ${text}`);
  process.exit(2);
}

const [folder = "", ...named] = process.argv.slice(2);
const build = { bin: resolve(folder, "bin"), package: resolve(folder, "package") };
if (!existsSync(build.bin) || !existsSync(build.package)) refuse("name a build folder, which holds bin/ and package/");
const unknown = named.find((name) => !(name in uses));
if (unknown) refuse(`uses.mjs has no \`${unknown}\`; give the name of a test in promises.test.ts`);

const recordings = readRecordings();
for (const [name, use] of Object.entries(uses)) {
  if (name in recordings && !named.includes(name)) continue;
  recordings[name] = condense(await use(build));
  console.log(`Recorded ${name}`);
}
writeRecordings(recordings);
