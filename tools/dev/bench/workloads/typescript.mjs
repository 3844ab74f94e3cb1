// TypeScript: plain bodies beside the action language, and bodies that need QuickJS. ARCHEC_BEFORE may name an earlier
// archec, to compare those with.
import { writeFileSync } from "node:fs";
import { archecPath } from "../../setup/paths.mjs";
import { modelInPage, withBrowser } from "../browser.mjs";
import { compare } from "../compare.mjs";
import { archec, benchPath, system, timed, total } from "../contenders.mjs";
import { controlLoops, controlWith } from "./control.mjs";

/** @param {string} limit The function that limits the force. */
function controlBody(limit) {
  return `typescript
    for (;;) {
      await wait(ms(1));
      const e = self.target - self.x;
      self.sum += e * 0.001;
      const u = ${limit}(40 * e + 20 * self.sum - 8 * self.v, -500, 500);
      for (let i = 0; i < 10; i++) { self.v += (u - 0.5 * self.v - 2 * self.x) * 0.0001; self.x += self.v * 0.0001; }
    }`;
}

const plain = controlWith("control-typescript", controlBody("clamp"));
const withClosure = controlWith(
  "control-quickjs",
  `${controlBody("limit")}
    function limit(value: number, low: number, high: number) { return value < low ? low : value > high ? high : value; }`,
);

const stores = `message PUT { key: int32, value: int32 }
component Store {
  var seen: int32
  in rx: data receives PUT { on-receive \`\`\`ts
    const table: Map<number, number> = (globalThis.table ??= new Map());
    table.set(msg.key, (table.get(msg.key) ?? 0) + msg.value);
    self.seen++;
  \`\`\` }
}
component Client {
  out tx: data sends PUT
  fn main() \`\`\`ts for (let n = 0; ; n++) { for (const key of [n % 97, n % 89]) send(self.tx, PUT({ key, value: n })); await wait(ms(1)); } \`\`\`
}
${system(["part store: Store", "part client: Client", "client.tx -> store.rx"])}`;

const messages = {
  name: "stores",
  model: stores,
  /** @type {import("../contenders.mjs").Workload["read"]} */
  read: (final) => ({ work: total(final, "seen") }),
  names: ["store.seen"],
};

const caseCount = 300;

/**
 * @param {string} program
 * @returns {import("../compare.mjs").Contender}
 */
function shortCases(program) {
  const cases = Array.from({ length: caseCount }, (_, index) => `case C${index} { at 2ms expect store.seen == 6 }`);
  return {
    name: "archec",
    prepare: async () => async () => {
      const file = benchPath("quickjs-cases.arche");
      writeFileSync(file, `${stores}test-plan Short { ${cases.join("\n")} }`);
      const { seconds } = await timed(program, ["test", file]);
      return { work: caseCount, seconds };
    },
  };
}

/** @param {(program: string) => import("../compare.mjs").Contender} contenderOf */
function besideEarlier(contenderOf) {
  const earlier = process.env.ARCHEC_BEFORE;
  return { ours: contenderOf(archecPath), peers: earlier ? [{ ...contenderOf(earlier), name: "earlier" }] : [] };
}

export default async function typescript() {
  const common = { unit: "periods", milliseconds: 30_000 };
  const name = "the action language";
  await compare({
    ...common,
    title: "control-typescript: the PID loops in plain TypeScript (target: 2 times the time at most)",
    ours: archec(plain.name, plain.model, plain.read),
    peers: [{ ...archec(controlLoops.name, controlLoops.model, controlLoops.read), name }],
  });
  await withBrowser((browser) =>
    compare({
      ...common,
      title: "control-typescript: the same in the page",
      ours: modelInPage(browser, plain),
      peers: [{ ...modelInPage(browser, controlLoops), name }],
    }),
  );
  for (const { title, unit, milliseconds, workload } of [
    { title: "the PID loops with a nested function", unit: "periods", milliseconds: 2000, workload: withClosure },
    { title: "messages into a Map", unit: "messages", milliseconds: 40_000, workload: messages },
  ]) {
    await compare({
      title: `QuickJS: ${title}`,
      unit,
      milliseconds,
      ...besideEarlier((program) => archec(workload.name, workload.model, workload.read, { program })),
    });
    await withBrowser((browser) =>
      compare({
        title: "QuickJS: the same in the page, for a quarter as long",
        unit,
        milliseconds: milliseconds / 4,
        ...besideEarlier((program) => modelInPage(browser, workload, program)),
      }),
    );
  }
  await compare({ title: "QuickJS: short test cases", unit: "cases", milliseconds: 2, ...besideEarlier(shortCases) });
}
