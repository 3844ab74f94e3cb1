// The page and the playground in a second browser. Firefox prints what the page gives `dump`, so no driver is needed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { findProgram } from "../../tools/dev/setup/commands.mjs";
import { simulate } from "../plants/support.ts";
import { writePlayground } from "../playground/user.ts";
import { packageArchec, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { runNatively, writePage } from "../support/page.ts";
import { randomModel } from "../support/random-model.ts";

const firefox = findProgram("firefox-esr", "firefox");

const PREFERENCES = {
  "browser.dom.window.dump.enabled": true,
  "datareporting.policy.dataSubmissionEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
};

const REPORTER = `<script>
  const report = (result) => dump("\\nresult " + JSON.stringify(result) + "\\n");
  addEventListener("error", (event) => report({ error: event.message }));
  addEventListener("unhandledrejection", (event) => report({ error: String(event.reason) }));
  addEventListener("archesim-ready", () => setTimeout(() => {
    archeSim.seek(archeSim.end);
    setTimeout(() => report({
      events: archeSim.trace,
      clock: document.querySelector("[role=timer]").textContent,
      boxes: document.querySelectorAll("[data-part]").length,
      plots: document.querySelectorAll(".plot canvas").length,
    }), 500);
  }));
</script>`;

async function reportOf(page: string): Promise<unknown> {
  appendFileSync(page, REPORTER);
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  const profile = temporaryFolder({ "user.js": lines.join("") });
  const flags = ["--headless", "--offline", "--no-remote", "--profile", profile, pathToFileURL(page).href];
  const browser = spawn(firefox, flags, { stdio: ["ignore", "pipe", "ignore"], timeout: 90_000 });
  const exited = once(browser, "exit");
  let result: unknown;
  for await (const line of createInterface(browser.stdout)) {
    if (!line.startsWith("result ")) continue;
    result = JSON.parse(line.slice("result ".length));
    break;
  }
  browser.kill();
  await exited;
  return result;
}

test.skipIf(!firefox && !process.env.CI).each([
  ["page", writePage],
  ["playground", (model: string) => writePlayground([model])],
])("Firefox draws the %s and gives the native events", async (_, write) => {
  const { source, parts } = randomModel(1);
  const model = temporaryModel(source);
  expect(await reportOf(write(model))).toEqual({
    events: runNatively(model).events,
    clock: "400.000 ms",
    boxes: parts.length,
    plots: 2,
  });
});

test.skipIf(!firefox && !process.env.CI)("Firefox's MuJoCo gives the same bits as Node's", async () => {
  const [model, ...flags] = [
    "examples/wall-avoider/main.arche",
    "--mujoco",
    "--for",
    "3s",
    "--push",
    "1s robot [0,30,0] 0.2s",
  ];
  const { events } = simulate([model, ...flags], { program: packageArchec });
  expect(await reportOf(writePage(model, flags))).toMatchObject({ events, boxes: 5 });
});
