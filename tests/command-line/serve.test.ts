// `archec sim --serve`, natively and in the npm package.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tools/dev/setup/chromium.mjs";
import { archec, archecPath, packageArchec, temporaryFolder } from "../support/archec.ts";

const PROGRAMS = [
  ["native", archecPath],
  ["npm", packageArchec],
];
const part = (step: string) => `table T { file: "t.csv" }
component A { var n: float64  in rx: data receives GO  states { state On  On -> On on "after 1s" do \`\`\`arche n += ${step} \`\`\` } }`;
const FILES = {
  "main.arche": 'import "a.arche"\nmessage GO {}\nsystem S { part a: A }',
  "a.arche": part("1"),
  "t.csv": "x,y\n0,100\n1,100",
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function serve(program: string, cwd: string, flags: string[] = []) {
  const server = spawn(program, ["sim", "main.arche", "--serve", ...flags], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  const [line] = await once(server.stdout, "data");
  return { server, address: new URL(/http:\S+/.exec(line.toString())[0]) };
}

test("with --mujoco the page runs the plant, and follows its MJCF", async () => {
  const falling = (gravity: string) =>
    `<mujoco><option gravity="0 0 ${gravity}"/><worldbody><body name="b"><freejoint/><geom size="1"/></body></worldbody></mujoco>`;
  const folder = temporaryFolder({
    "main.arche": 'component C {}\nsystem S { part c: C  plant "w.xml" {} }',
    "w.xml": falling("-2"),
  });
  const { address } = await serve(archecPath, folder, ["--mujoco"]);
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(address.href);
  await page.waitForFunction("window.archeSim");
  await page.evaluate("archeSim.seek(1e9)");
  const height = () => page.evaluate('archeSim.body("b").position[2].toFixed(1)');
  expect(await height()).toBe("-1.0");
  writeFileSync(join(folder, "w.xml"), falling("-4"));
  await expect.poll(height).toBe("-2.0");
  writeFileSync(join(folder, "w.xml"), falling("down"));
  await page.getByRole("alert").getByText("w.xml:1: error: XML Error: bad format").waitFor();
  expect(await height()).toBe("-2.0");
});

test.each(PROGRAMS)(
  "%s: the page follows every file of the model, and keeps its time and inputs",
  async (_, program) => {
    const folder = temporaryFolder(FILES);
    const { server, address } = await serve(program, folder, ["--seed", "8"]);
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(address.href);
    await page.waitForFunction("window.archeSim");
    await page.evaluate('archeSim.inject("a", "rx", "GO"), archeSim.seek(3e9)');
    const state = () => page.evaluate('[archeSim.get("a.n"), archeSim.seed, archeSim.inputs.length]');
    expect(await state()).toEqual([3, 8, 1]);

    writeFileSync(join(folder, "a.arche"), part("T(0)"));
    await expect.poll(state).toEqual([300, 8, 1]);
    // Many editors save by renaming.
    writeFileSync(join(folder, "t.tmp"), "x,y\n0,200\n1,200");
    renameSync(join(folder, "t.tmp"), join(folder, "t.csv"));
    await expect.poll(state).toEqual([600, 8, 1]);

    writeFileSync(join(folder, "main.arche"), FILES["main.arche"].replace("a.arche", "<b>.arche"));
    await page
      .getByRole("alert")
      .filter({ hasText: "This is an old run" })
      .filter({ hasText: "cannot import <b>.arche" })
      .waitFor();
    expect(await state()).toEqual([600, 8, 1]);
    writeFileSync(join(folder, "<b>.arche"), part("5"));
    await expect.poll(state).toEqual([15, 8, 1]);
    await page.getByRole("alert").waitFor({ state: "detached" });

    server.kill("SIGINT");
    expect(await once(server, "exit")).toEqual([0, null]);
    await page.getByText("archec has stopped").waitFor();
  },
);

test.each(PROGRAMS)(
  "%s: it listens on 127.0.0.1 alone, gives out no file, and shares its port with nobody",
  async (_, program) => {
    const folder = temporaryFolder(FILES);
    const { address } = await serve(program, folder);
    const port = Number(address.port).toString(16).toUpperCase().padStart(4, "0");
    const listening = readFileSync("/proc/net/tcp", "utf8")
      .split("\n")
      .map((row) => row.trim().split(/\s+/))
      .filter(([, local, , state]) => local?.endsWith(`:${port}`) && state === "0A");
    expect(listening.map(([, local]) => local)).toEqual([`0100007F:${port}`]);

    const statusOf = (path: string, host = address.host) =>
      new Promise((resolve) =>
        get({ host: "127.0.0.1", port: address.port, path, headers: { host } }, (response) =>
          resolve(response.resume().statusCode),
        ),
      );
    expect([
      await statusOf("/run"),
      await statusOf("/", "localhost:1"),
      await statusOf("/main.arche"),
      await statusOf("/run", "elsewhere.example"),
    ]).toEqual([200, 200, 404, 403]);
    expect(archec(["sim", "main.arche", "--serve", "--port", address.port], { cwd: folder, program })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("cannot listen on port"),
    });
  },
);

test.each([
  [["main.arche", "--json"], "cannot go with --json"],
  [["main.arche", "--html", "a.html"], "cannot go with --html"],
  [["main.arche", "--test"], "Cases tab"],
  [["main.arche", "--port", "70000"], "from 0 to 65535"],
  [["-"], "standard input"],
  [["mian.arche"], "did you mean `main.arche`"],
])("%j is refused", (args, reason) => {
  expect(archec(["sim", ...args, "--serve"], { cwd: temporaryFolder(FILES) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(reason),
  });
});
