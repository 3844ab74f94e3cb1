// An FMU that crashes, hangs, fails or is badly packed. Each run has a temporary folder of its own, which must end empty.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { archec, archecPath, packageArchec, temporaryFolder } from "../support/archec.ts";
import { BINARY, BLOCK, description, standIn, VERSIONS } from "./stand-in.ts";

const MODEL = `${BLOCK}component Ticker { fn main() \`\`\`arche loop { log "tick"; wait 20ms } \`\`\` }
system S { part ticker: Ticker  part other: Echo  part m: Echo { at: 0.05 } }`;

function setUp(archive) {
  const [cwd, scratch] = [temporaryFolder({ "echo.fmu": archive, "m.arche": MODEL }), temporaryFolder()];
  const isOurs = (id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, "utf8").includes(scratch);
    } catch {
      return false;
    }
  };
  const leftovers = () => [...readdirSync(scratch), ...readdirSync("/proc").filter(isOurs)];
  return { cwd, env: { TMPDIR: scratch }, leftovers };
}

async function run(archive, mishap = "") {
  const { cwd, env, leftovers } = setUp(archive);
  const flags = ["--for", "200ms", "--json", "--set", `m.mishap=${mishap}`];
  const timeout = mishap.startsWith("hang") ? ["--plant-timeout", "3s"] : [];
  const { status, stdout, stderr } = archec(["run", "m.arche", ...flags, ...timeout], { cwd, env });
  await expect.poll(leftovers).toEqual([]);
  expect(readdirSync(cwd).sort()).toEqual(["echo.fmu", "m.arche"]);
  return { status, stderr, ...(stdout ? JSON.parse(stdout) : {}) };
}

describe.each(VERSIONS)("FMI %d.0", (version) => {
  test.each([
    ["crash", 50, 'in its step to this time: it logged "about to go", and then its process was killed by signal 11'],
    ["exit", 50, "its process exited with status 3"],
    ["error", 50, `fmi${version}DoStep gave fmi${version}Error: the tank has burst`],
    ["discard", 50, `fmi${version}DoStep gave fmi${version}Discard`],
    ["hang", 50, "no answer within the timeout of 3s; if it is only slow, allow it longer with --plant-timeout"],
    ["error at the start", 0, "ExitInitializationMode gave"],
    ["crash at the end", 200, "as it was stopped"],
  ])("%s", async (mishap, milliseconds, text) => {
    const { status, stderr, events, end } = await run(standIn(version), mishap);
    expect([status, end]).toEqual([1, milliseconds * 1e6]);
    expect(events.at(-1)).toMatchObject({ t: end, kind: "error", part: "m", text: expect.stringContaining(text) });
    expect(events.filter(({ kind }) => kind === "log")).toHaveLength({ 0: 0, 50: 3, 200: 11 }[milliseconds]);
    expect(stderr).toContain("m.arche:1:5: error");
  });

  test("an instance that is refused", async () => {
    const { events } = await run(standIn(version, { "modelDescription.xml": description(version, "wrong") }));
    expect(events[0].text).toMatch(/echo.fmu failed to start: fmi.Instantiate\w* gave no instance/);
  });
});

test("warnings are notes, ten at most, and what it prints goes to standard error", async () => {
  const { status, events } = await run(standIn(2), "warn");
  const notes = events.filter(({ kind }) => kind === "note");
  expect([status, notes.length, notes[0].text]).toEqual([0, 10, "echo.fmu warns: 100% \x1b[31munsure"]);
  expect(await run(standIn(3), "print")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("a line of its own"),
  });
});

test("a signal that an integer cannot take", () => {
  const { cwd } = setUp(standIn(2));
  const { stdout } = archec(["run", "m.arche", "--push", "1s m.n[1] 3e9"], { cwd });
  expect(stdout).toContain("1.010 s m: error: echo.fmu failed in its step to this time: its Int32 `n[1]` cannot take");
});

/** Changes what the archive's two headers of an entry say of its size. */
function claiming(size, name, archive) {
  const bytes = Buffer.from(archive);
  bytes.writeUInt32LE(size, bytes.indexOf(name) - 8);
  bytes.writeUInt32LE(size, bytes.lastIndexOf(name) - 22);
  return bytes;
}

function withBitFlipped(name, archive) {
  const bytes = Buffer.from(archive);
  bytes[bytes.indexOf(name) + name.length + 50] ^= 4;
  return bytes;
}

const text = strToU8("x".repeat(1000));
const LINK = [strToU8(".."), { os: 3, attrs: 0o120777 << 16 }];

test.each([
  [() => standIn(2, { [BINARY[2]]: undefined, "binaries/win64/echo.dll": text }), "but has some for win64; export it"],
  [() => standIn(3, { [BINARY[3]]: undefined }), "no binary for this platform, binaries/x86_64-linux/echo.so"],
  [() => standIn(2, { [BINARY[2]]: text }), "cannot be loaded: binaries/linux64/echo.so: invalid ELF header"],
  [() => standIn(2, { "resources/../../outside": text }), "leads out of its folder"],
  [() => standIn(2, { "resources\\..\\..\\outside": text }), "leads out of its folder"],
  [() => standIn(2, { "resources/up": LINK, "resources/up/outside": text }), "is a link"],
  [() => standIn(2, { "./modelDescription.xml": description(3) }), "modelDescription.xml is in it twice"],
  [() => claiming(2e9, "resources/big", standIn(2, { "resources/big": text })), "more than 1024 MB"],
  [() => claiming(10, "resources/big", standIn(2, { "resources/big": text })), "damaged"],
  [() => withBitFlipped("resources/a", standIn(2, { "resources/a": [text, { level: 0 }] })), "CRC"],
])("an archive that cannot be run, %#, though it can be checked", async (pack, why) => {
  const { status, events } = await run(pack());
  expect([status, events]).toMatchObject([1, [{ kind: "error", text: expect.stringContaining(why) }]]);
  expect(archec(["check", "m.arche"], setUp(pack())).status).toBe(0);
});

test.each([
  [() => standIn(2).subarray(0, 3000), "no zip archive, or a damaged one"],
  [() => new Uint8Array(), "no zip archive"],
  [() => standIn(2, { "modelDescription.xml": undefined }), "no modelDescription.xml at its top"],
  [() => standIn(2, { "modelDescription.xml": strToU8("<a>\n<b></a>") }), "modelDescription.xml is faulty (line 2: "],
  [() => standIn(2, { "modelDescription.xml": new Uint8Array(65 << 20) }), "is larger than 64 MB"],
])("an archive that cannot be read, %#, in either build", (pack, why) => {
  for (const program of [archecPath, packageArchec]) {
    const { status, stderr } = archec(["run", "m.arche"], { ...setUp(pack()), program });
    expect(stderr).toContain("m.arche:1:18: error: cannot read echo.fmu: ");
    expect([status, stderr]).toEqual([2, expect.stringContaining(why)]);
  }
});

test.each([
  ["SIGINT", "hang", 130],
  ["SIGTERM", "hang", 130],
  ["SIGKILL", "hang", null],
  ["SIGHUP", "print", null],
])("%s leaves nothing behind", async (signal, mishap, expected) => {
  const { cwd, env, leftovers } = setUp(standIn(2));
  const args = ["run", "m.arche", "--for", "100d", "--set", `m.mishap=${mishap}`, "--plant-timeout", "1h"];
  const child = spawn(archecPath, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  await once(child.stderr, "data");
  expect(leftovers().length).toBeGreaterThan(3);
  child.kill(signal);
  expect((await once(child, "exit"))[0]).toBe(expected);
  await expect.poll(leftovers).toEqual([]);
});

test("with nowhere to unpack it, the error says what to set", () => {
  const { cwd } = setUp(standIn(2));
  expect(archec(["run", "m.arche"], { cwd, env: { TMPDIR: join(cwd, "absent") } }).stdout).toContain("see that TMPDIR");
});

test("an output may not take the FMU's place", () => {
  const { cwd } = setUp(standIn(2));
  expect(archec(["run", "m.arche", "--csv", join(cwd, "echo.fmu")], { cwd }).stderr).toContain("the model's own files");
});
