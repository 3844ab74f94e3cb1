// A seeded random system of parts that wait for each other in every way, written in any of the three languages. Its times
// are few and round, so that much falls in one instant.
import { Random } from "../support/random.ts";

export const LANGUAGES = ["arche", "python", "ts"] as const;
export type Language = (typeof LANGUAGES)[number];

/** The lines of one statement, in each language. */
type Code = Record<Language, string[]>;

const PARTS = 3;
const inside = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const line = (arche: string, python: string, ts = python): Code => ({
  arche: [arche],
  python: [python],
  ts: [`${ts};`],
});

class BodyWriter {
  private serial = 0;

  constructor(private readonly random: Random) {}

  block(depth: number, locks = ["a", "b"]): Code {
    const statements = this.random.several(1, 3, () => this.statement(depth, locks));
    const linesIn = (language: Language): string[] => statements.flatMap((code) => code[language]);
    return { arche: linesIn("arche"), python: linesIn("python"), ts: linesIn("ts") };
  }

  private statement(depth: number, locks: string[]): Code {
    const { random } = this;
    const id = ++this.serial;
    const ms = random.integer(0, 4);
    const news = random.pick(["X", "Y"]);
    const outcome = (heading: string, python: string, ts: string): Code => ({
      arche: [`if let m = ${heading} within ${ms}ms { log "${id} {m.n}" } else { log "${id} none" }`],
      python: [`m = await ${python}, ms(${ms}))`, `print(${id}, m.n if m else "none")`],
      ts: [`log(${id}, (await ${ts}, ms(${ms})))?.n ?? "none");`],
    });
    const ways = [
      () => line(`wait ${ms}ms`, `await wait(ms(${ms}))`),
      () => line(`consume ${ms}ms / 2`, `await consume(us(${500 * ms}))`),
      () => line("count += 1", "self.count += 1"),
      () =>
        line(`send tx ${news} { n: ${id} }`, `send(self.tx, ${news}(n=${id}))`, `send(self.tx, ${news}({ n: ${id} }))`),
      () => outcome(`recv rx ${news}`, `recv(self.rx, ${news}`, `recv(self.rx, ${news}`),
      () => outcome(`call tx ASK { n: ${id} }`, `call(self.tx, ASK(n=${id})`, `call(self.tx, ASK({ n: ${id} })`),
      () => ({
        ...outcome("", "select((self.rx, X), (self.rx, Y)", "select([self.rx, X], [self.rx, Y]"),
        arche: [
          `select { m = rx X { log "${id} {m.n}" }  m = rx Y { log "${id} {m.n}" }  after ${ms}ms { log "${id} none" } }`,
        ],
      }),
      () => ({
        arche: [`wait until count % 3 == 2 within ${ms}ms else { log "${id} late" }`],
        python: [`if not await wait_until(lambda: self.count % 3 == 2, ms(${ms})): print("${id} late")`],
        ts: [`if (!(await wait_until(() => self.count % 3 === 2, ms(${ms})))) log("${id} late");`],
      }),
    ];
    if (depth === 0 || random.chance(0.7)) return random.pick(ways)();
    const lock = random.pick(locks);
    const held = this.block(
      depth - 1,
      locks.filter((other) => other !== lock),
    );
    return {
      arche: [`with ${lock} {`, ...inside(held.arche), "}"],
      python: [`async with self.${lock}:`, ...inside(held.python)],
      ts: [`await lock(self.${lock}, async () => {`, ...inside(held.ts), "});"],
    };
  }
}

export function randomWaits(seed: number, language: Language): string {
  const random = new Random(seed);
  const writer = new BodyWriter(random);
  const fenced = (lines: string[]): string => `\`\`\`${language}\n${lines.join("\n")}\n\`\`\``;
  const reply = line("reply ANSWER { n: n }", "reply(ANSWER(n=n))", "reply(ANSWER({ n }))")[language];
  const forEver = ({ arche, python, ts }: Code): Code => ({
    arche: ["loop {", ...inside([...arche, "wait 1ms"]), "}"],
    python: ["while True:", ...inside([...python, "await wait(ms(1))"])],
    ts: ["for (;;) {", ...inside([...ts, "await wait(ms(1));"]), "}"],
  });
  const components = random.several(
    PARTS,
    PARTS,
    (index) => `component C${index} {
    var count: int32
    lock a
    lock b
    out tx: data sends ASK, X, Y receives ANSWER
    in rx: data receives ASK, X, Y sends ANSWER { handler ASK -> answer  priority: ${random.integer(0, 2)} }
    fn answer(n: int32) ${fenced([...writer.block(2)[language], ...reply])}
    fn main() ${fenced(forEver(writer.block(2))[language])}
    states {
      state Open
      state Shut { defer ${random.pick(["X", "Y", "X, Y"])} }
      Open -> Shut on X
      Shut -> Open on "after 5ms"
    }
  }`,
  );
  return `${["ASK", "ANSWER", "X", "Y"].map((name) => `message ${name} { n: int32 }`).join("\n")}
  ${components.join("\n")}
  system S {
    ${components.map((_, i) => `part p${i}: C${i}  p${i}.tx -> p${(i + 1) % PARTS}.rx { latency: ${random.integer(0, 2) * 500 + 500}us  duplicate: 0.1 }`).join("\n")}
  }
  cpu core { parts: [p0, p1] }
  fault flaky { every: 30ms  for: 2ms  crash: p${random.integer(0, 2)} }
  fault cold { every: 30ms  for: 3ms  freeze: p${random.integer(0, 2)} }`;
}
