// The output of a run that never ends stays bounded.
import { open } from "arche-sim";
import { expect, test } from "vitest";
import { MOST_CHARACTERS, RunOutput } from "../../tools/vscode/src/run-output.ts";
import { LINES_AT_FIRST_RATE, TraceLog } from "../../tools/vscode/src/worker/trace-log.ts";

test("the channel keeps only the latest lines, whole, and says that it dropped others", () => {
  let shown = "";
  let longest = 0;
  const replace = (text: string): void => {
    shown = text;
    longest = Math.max(longest, text.length);
  };
  const output = new RunOutput({ replace, append: (text) => replace(shown + text), clear() {}, show() {} });
  const line = (number: number) => `${number} ${"x".repeat(999)}\n`;
  for (let number = 0; number < 30_000; number++) output.append(line(number));
  expect(longest).toBeLessThanOrEqual(MOST_CHARACTERS);
  expect(shown).toMatch(/^── Earlier lines were dropped.*\n\d+ x/);
  expect(shown.endsWith(line(29_999))).toBe(true);
});

test("a long, busy run slows to a trickle of lines, and every event is listed or counted", async () => {
  const model = 'component A { states { state S\n S -> S on "after 1ms" } }\nsystem M { part a: A }';
  const simulator = await open(model, { duration: "1h", clock: { now: () => 0, nextFrame() {} } });
  const lines: string[] = [];
  const log = new TraceLog(simulator, (text) => lines.push(...text.trimEnd().split("\n")));
  simulator.play();
  let time = 0;
  const playFor = (seconds: number): number => {
    const before = lines.length;
    for (let frame = 0; frame < seconds * 20; frame++) {
      simulator.api.stepBy(200e6);
      time += 50;
      log.follow(time);
    }
    return lines.length - before;
  };
  expect(playFor(120)).toBeGreaterThan(LINES_AT_FIRST_RATE);
  expect(playFor(10)).toBeLessThan(250);

  simulator.pause();
  log.follow(time);
  const eventsIn = (line: string) => Number(/^── ([\d,]+) event/.exec(line)?.[1].replaceAll(",", "") ?? 1);
  expect(lines.reduce((sum, line) => sum + eventsIn(line), 0)).toBe(simulator.engine.native.eventCount());
});
