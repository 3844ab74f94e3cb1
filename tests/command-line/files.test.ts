// Nothing that archec reads or was asked to write is lost in silence, in either build.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { archec, archecPath, packageArchec, readFolder, temporaryFolder } from "../support/archec.ts";

const LOGS = `message SET { n: int32 }
component A {
  var n: int64
  in rx: data receives SET { on-receive \`\`\`arche self.n = msg.n \`\`\` }
  fn main() \`\`\`arche loop { n += 1; log "sample {n}"; wait 1ms } \`\`\`
}`;
const MAIN = `import "parts.arche"
system S { part a: A }
test-plan TP {
  case LATE { at 20s expect a.n == 0 }
  case SET { set a.n = 5; at 1ms expect a.n == 41 }
  case UNSET { at 1ms expect a.n == 41 }
}`;
const setAt = (t: number, n: number) => ({ t, kind: "send", part: "a", port: "rx", msg: "SET", payload: { n } });
const FILES = { "main.arche": MAIN, "parts.arche": LOGS, "in.json": JSON.stringify([setAt(0, 40)]), "o.csv": "old" };

/** Runs a line of bash in which `archec` is the program, and gives the status of the first command of its last pipe. */
function shell(program: string, cwd: string, line: string) {
  const script = `archec() { "$0" "$@"; }; ${line}; exit \${PIPESTATUS[0]}`;
  return spawnSync("bash", ["-c", script, program], { cwd, encoding: "utf8" });
}

describe.each([
  ["natively", archecPath],
  ["in the npm package", packageArchec],
])("%s", (_, program) => {
  test.each([
    ["--csv o.csv", "o.csv"],
    ["--csv - --vcd o.vcd", "o.vcd"],
    ["--json --vcd o.vcd", "o.vcd"],
    ["--case LATE --html o.html", "o.html"],
  ])("%s is written whole when the reader of standard output goes away", (flags, file) => {
    const [whole, cut] = ["cat", "head -1"].map((reader) => {
      const cwd = temporaryFolder(FILES);
      const { status } = shell(program, cwd, `archec sim main.arche --for 20s ${flags} | ${reader} >/dev/null`);
      return { status, text: readFileSync(join(cwd, file), "utf8") };
    });
    expect(cut.text.length).toBeGreaterThan(100_000);
    expect(cut.text === whole.text).toBe(true);
    expect(cut.status).toBe(whole.status);
  });

  test("a case still gets its verdict then, and a run that owes nothing stops", () => {
    const cwd = temporaryFolder(FILES);
    expect(shell(program, cwd, "archec sim main.arche --case LATE | head -1")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("✗ TP LATE"),
    });
    expect(shell(program, cwd, "archec sim main.arche --for 2000h --csv - | head -1")).toMatchObject({
      status: 0,
      stdout: "t,a.n\n",
      stderr: "",
    });
  });

  test.each([
    ["--inputs in.json --csv in.json", "in.json is the file of --inputs"],
    ["--inputs soft --vcd ./in.json", "is the file of --inputs"],
    ["--inputs in.json --html hard", "hard is the file of --inputs"],
    ["--inputs - --junit soft <in.json", "soft is the file of --inputs"],
    ["--csv parts.arche", "parts.arche is one of the model's own files"],
    ["--csv o.csv --html ./o.csv", "--html and --csv cannot both write there"],
    ["--case SET --junit new --vcd here/new", "--vcd and --junit cannot both write there"],
  ])("%s is refused", (flags, why) => {
    const cwd = temporaryFolder(FILES);
    symlinkSync("in.json", join(cwd, "soft"));
    linkSync(join(cwd, "in.json"), join(cwd, "hard"));
    symlinkSync(".", join(cwd, "here"));
    const before = readdirSync(cwd);
    const { status, stderr } = shell(program, cwd, `archec sim main.arche ${flags}`);
    expect([status, stderr]).toEqual([2, expect.stringContaining(why)]);
    expect(readdirSync(cwd)).toEqual(before);
    for (const [name, text] of Object.entries(FILES)) expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
  });

  test("- is standard input, for the model or for inputs that several cases share", () => {
    const options = { program, cwd: temporaryFolder(FILES) };
    const watch = ["--for", "1ms", "--quiet", "--watch", "a.n"];
    expect(archec(["sim", "-", ...watch], { ...options, input: MAIN }).stdout).toBe("a.n = 2\n");
    expect(archec(["check", "-"], { ...options, input: "const = 1" }).stderr).toMatch(/^<stdin>:1:7: error/);
    const input = FILES["in.json"];
    const { stdout } = archec(["sim", "main.arche", "--test", "--json", "--inputs", "-"], { ...options, input });
    expect(JSON.parse(stdout).cases.map(({ verdict }) => verdict)).toEqual(["fail", "pass", "pass"]);
    // This is more than a pipe holds, so archec always ends before it is all written.
    expect(archec(["sim", "-", "--inputs", "-"], { ...options, input: input.padEnd(2 ** 22) }).status).toBe(2);
  });

  test.each([
    ["Ctrl-C", "SIGINT", [130, null]],
    ["a closed terminal", "SIGHUP", [null, "SIGHUP"]],
  ] as const)("%s leaves the old file, and no hidden one", async (_, signal, ending) => {
    const cwd = temporaryFolder(FILES);
    const child = spawn(program, ["sim", "main.arche", "--for", "2000h", "--csv", "o.csv", "--every", "1h"], { cwd });
    onTestFinished(() => void child.kill("SIGKILL"));
    const ended = once(child, "close");
    await once(child.stdout, "data");
    child.stdout.resume();
    expect(readdirSync(cwd).filter((name) => name.startsWith("."))).toHaveLength(1);
    child.kill(signal);
    expect(await ended).toEqual(ending);
    expect(readFolder(cwd)).toEqual(FILES);
  });

  test("a long file of inputs is checked like a short one", () => {
    const inputs = JSON.stringify(Array.from({ length: 2000 }, (_, n) => setAt(n + 1, n)));
    const run = (input: string) =>
      archec(["sim", "main.arche", "--for", "2us", "--quiet", "--watch", "a.n", "--inputs", "-"], {
        program,
        input,
        cwd: temporaryFolder(FILES),
      });
    expect(run(inputs).stdout).toBe("a.n = 1999\n");
    expect(run(inputs.replace('{"n":1500}', '{"n":1,"n":2}')).stderr).toContain('the key "n" is given twice');
    expect(run(inputs.replace('{"n":1500}}', '{"n":1},"t":2}')).stderr).toContain('the key "t" is given twice');
  });
});

test.each(["plant.py", "python3 'plant.py' fast", "run --script=plant.py"])("--plant %j keeps its script", (plant) => {
  const cwd = temporaryFolder({ ...FILES, "plant.py": "" });
  expect(archec(["sim", "main.arche", "--plant", plant, "--csv", "plant.py"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("plant.py is named in the command of --plant"),
  });
});

test("with no standard output at all, the trace does not land in a series, which is said not to be written", () => {
  const cwd = temporaryFolder(FILES);
  const { status, stderr } = shell(archecPath, cwd, "archec sim main.arche --csv o.csv >&-");
  expect([status, stderr]).toEqual([1, expect.stringContaining("o.csv was not written")]);
  expect(readFolder(cwd)).toEqual(FILES);
});

test("a series that passes 100 MB gets one note", () => {
  const wide = '\nself.line = "x"\nfor i in range(20): self.line = f"{self.line}{self.line}"\n';
  const model = `component A { var line: string fn main() \`\`\`python${wide}\`\`\` } system S { part a: A }`;
  const cwd = temporaryFolder({ "m.arche": model });
  expect(archec(["sim", "m.arche", "--for", "99s", "--every", "1s", "--csv", "/dev/null"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^archec: note: .* has passed 100 MB at 95.000 s; .*--watch.*--every\n$/),
  });
});
