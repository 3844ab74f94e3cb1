// Seeded random models whose floats pass through NaNs of both signs, infinities and both zeros.
import { Random } from "../support/random.ts";

export type Language = "arche" | "python" | "ts";

const VARS = ["a", "b", "c", "narrow"];
const NUMBERS = ["0.0", "-0.0", "1.0", "-2.5", "0.1", "1e308", "-1e308", "5e-324", "1e21", "710.0", "3.5e38"];
const SPECIALS = ["self.nan", "-self.nan", "self.inf", "-self.inf", "(self.inf - self.inf)", "(self.inf * 0.0)"];
const OF_ONE = ["abs", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "tanh", "exp", "log10"];
const OF_TWO = ["min", "max", "atan2"];

class ExpressionWriter {
  constructor(
    private readonly random: Random,
    private readonly language: Language,
  ) {}

  float(depth: number): string {
    const { random, language } = this;
    // A NaN swallows the whole expression, so most leaves are plain numbers.
    if (depth === 0 && random.chance(0.6)) return random.pick(NUMBERS);
    if (depth === 0) return random.chance(0.5) ? `self.${random.pick(VARS)}` : random.pick(SPECIALS);
    const inner = (): string => this.float(random.integer(0, depth - 1));
    const library = language === "ts" ? "Math." : "";
    // Python raises where the others round a NaN, or overflow in a power.
    const [ofOne, ofTwo] =
      language === "python"
        ? [OF_ONE, OF_TWO]
        : [
            [...OF_ONE, "round", "floor"],
            [...OF_TWO, "pow"],
          ];
    return random.pick([
      () => `(${inner()} ${random.pick(["+", "-", "*"])} ${inner()})`,
      () => `(${inner()} ${random.pick(["/", "%"])} ${random.pick([random.pick(SPECIALS), "3.0", "-0.7", "5e-324"])})`,
      () => `-(${inner()})`,
      () => `${library}${random.pick(ofOne)}(${inner()})`,
      () => `${library}${random.pick(ofTwo)}(${inner()}, ${inner()})`,
    ])();
  }

  /** Stores, prints and sends some values, then lets a millisecond pass. */
  step(): string[] {
    const { random, language } = this;
    const value = (): string => this.float(random.integer(0, 3));
    const stores = random.several(1, 3, () => `self.${random.pick(VARS)} = ${value()}`);
    stores.push(`self.holds = ${value()} ${random.pick(["<", ">=", "==", "!="])} ${value()}`);
    const effects = {
      arche: () => [`log "{${value()}}"`, `send tx SAMPLE { x: ${value()} }`, "wait 1ms"],
      python: () => [`print(f"{${value()}:+.3g}")`, `send(self.tx, SAMPLE(x=${value()}))`, "await wait(ms(1))"],
      ts: () => [`log(${value()})`, `send(self.tx, SAMPLE({ x: ${value()} }))`, "await wait(ms(1))"],
    };
    return [...stores, ...effects[language]()].map((line) => (language === "ts" ? `${line};` : line));
  }
}

/** Each of its parts writes a `log` in each of its steps. */
export function randomExpressions(seed: number, language: Language, parts: number, steps: number): string {
  const writer = new ExpressionWriter(new Random(seed), language);
  const numbers = [...Array(parts).keys()];
  const components = numbers.map(
    (index) => `component C${index} {
param nan: float64 = sqrt(-1.0)  param inf: float64 = exp(1000.0)
var a: float64  var b: float64  var c: float64  var narrow: float32  var holds: bool
out tx: data sends SAMPLE
fn main() \`\`\`${language}\n${Array.from({ length: steps }, () => writer.step().join("\n")).join("\n")}\n\`\`\`
}`,
  );
  return `message SAMPLE { x: float64 }
component Sink { var last: float64  in rx: data receives SAMPLE { on-receive \`\`\`arche last = x \`\`\` } }
${components.join("\n")}
system S { part sink: Sink\n${numbers.map((index) => `part p${index}: C${index}  p${index}.tx -> sink.rx`).join("\n")} }`;
}
