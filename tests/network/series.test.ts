// --watch, --every, --csv and --vcd.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, archecOutput, temporaryFolder, temporaryModel } from "../support/archec.ts";

const discrete = `
enum Mode { Idle, Run }
record Pose { x: float64, y: float64 }
message SAY { text: string }
component Clock {
  var ticks: int8 = -1  var odd: bool  var mode: Mode  var pose: Pose  var said: string
  in rx: data receives SAY { on-receive \`\`\`arche said = text \`\`\` }
  fn main() \`\`\`arche wait 1ms; ticks += 3; odd = true; wait 500us; wait 500us; pose.y = 0.5; mode = Mode.Run \`\`\`
  states { parallel state Both { state L { state L1 }  state R { state R1 } } }
}
system S { part c[1]: Clock }`;

function csvOf(model, ...flags) {
  return archecOutput(["sim", model, "--csv", "-", ...flags])
    .trimEnd()
    .split("\n");
}

describe("a CSV series", () => {
  test("has every value, in a row for each change and one for the end", () => {
    expect(csvOf(temporaryModel(discrete), "--for", "3ms")).toEqual([
      "t,c[0].state,c[0].ticks,c[0].odd,c[0].mode,c[0].pose.x,c[0].pose.y,c[0].said",
      '0,"L1, R1",-1,false,Idle,0,0,',
      '0.001,"L1, R1",2,true,Idle,0,0,',
      '0.002,"L1, R1",2,true,Run,0,0.5,',
      '0.003,"L1, R1",2,true,Run,0,0.5,',
    ]);
  });

  test("has a row for each period, after all that happens at that time", () => {
    const flags = ["--for", "2.5ms", "--every", "1ms", "--watch", "c[0].ticks,c[0].rx.text"];
    expect(csvOf(temporaryModel(discrete), ...flags, "--send", '2ms c[0].rx SAY {"text":"hi"}')).toEqual([
      "t,c[0].ticks,c[0].rx.text",
      "0,-1,",
      "0.001,2,",
      "0.002,2,hi",
      "0.0025,2,hi",
    ]);
  });

  test("of length 0 has one row", () => {
    expect(csvOf(temporaryModel(discrete), "--for", "0s", "--watch", "c[0].odd")).toEqual(["t,c[0].odd", "0,false"]);
  });

  test.each([
    ["=1+1", "'=1+1"],
    [" @SUM(A1)", "' @SUM(A1)"],
    ['-a,"b"', `"'-a,""b"""`],
  ])("keeps the text %s from being a formula", (text, cell) => {
    const send = `0s c[0].rx SAY ${JSON.stringify({ text })}`;
    expect(csvOf(temporaryModel(discrete), "--for", "0s", "--watch", "c[0].said", "--send", send)[1]).toBe(`0,${cell}`);
  });

  test("follows a network at its grid, and at the end of a pulse", () => {
    const flags = ["--for", "12ms", "--watch", "mass.s,hand.F", "--push", "6ms hand.F 3 1ms"];
    const rows = csvOf("examples/mass-on-a-spring.arche", ...flags)
      .slice(1)
      .map((row) => row.split(","));
    expect(rows.map(([t, , force]) => `${t} ${force}`)).toEqual([
      "0 0",
      "0.005 0",
      "0.006 3",
      "0.007 0",
      "0.01 0",
      "0.012 0",
    ]);
  });

  test("changes nothing in the run", () => {
    const run = ["sim", "examples/pwm-motor.arche", "--for", "20ms", "--json"];
    const path = join(temporaryFolder(), "out.csv");
    expect(archecOutput([...run, "--csv", path, "--every", "7us"])).toBe(archecOutput(run));
    expect(readFileSync(path, "utf8").split("\n")).toHaveLength(2861);
  });
});

test("a VCD declares each type, nests parts as scopes, and escapes text", () => {
  const flags = ["--for", "3ms", "--vcd", "-", "--send", '2.5ms c[0].rx SAY {"text":"a $end\\n#9"}'];
  expect(archecOutput(["sim", temporaryModel(discrete), ...flags]).split("\n")).toEqual([
    "$version archec $end",
    "$timescale 1ns $end",
    "$scope module S $end",
    "$scope module c(0) $end",
    "$var string 1 a state $end",
    "$var integer 8 b ticks $end",
    "$var wire 1 c odd $end",
    "$var string 1 d mode $end",
    "$scope module pose $end",
    "$var real 64 e x $end",
    "$var real 64 f y $end",
    "$upscope $end",
    "$var string 1 g said $end",
    "$upscope $end",
    "$upscope $end",
    "$enddefinitions $end",
    ...["#0", "sL1,\\040R1 a", "b11111111 b", "0c", "sIdle d", "r0 e", "r0 f", "s g"],
    ...["#1000000", "b10 b", "1c"],
    ...["#2000000", "sRun d", "r0.5 f"],
    ...["#2500000", "sa\\040\\044end\\012#9 g"],
    ...["#3000000", ""],
  ]);
});

test.each([
  [["--watch", "c[0].tiks", "--csv", "out.csv"], "did you mean `ticks`?"],
  [["--every", "0s", "--csv", "out.csv"], "longer than 0"],
  [["--csv", "out.csv", "--vcd", "missing/out.vcd"], "its folder does not exist"],
  [["--csv", "out.csv", "--vcd", "./out.csv"], "name two files"],
])("%s is refused, and leaves no file", (flags, cure) => {
  const cwd = temporaryFolder();
  const { status, stderr } = archec(["sim", temporaryModel(discrete), ...flags], { cwd });
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain(cure);
});
