// Real VS Code, served on loopback with the .vsix installed, and a Chromium that can reach nothing else.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Page } from "playwright-core";
import { launchChromium } from "../../tools/dev/setup/chromium.mjs";
import { environment } from "../../tools/dev/setup/environments.mjs";
import { packExtension } from "../../tools/vscode/pack.mjs";
import { readFolder } from "../support/archec.ts";

// Everything else is as a new user has it.
const SETTINGS = {
  // These two would reach for the network.
  "extensions.autoCheckUpdates": false,
  "telemetry.telemetryLevel": "off",
  // The default on a desktop. In a browser, no text would stay unsaved for long.
  "files.autoSave": "off",
};

export interface Editor {
  page: Page;
  /** The open folder. Its name has a space on purpose. */
  folder: string;
  /** What the extension host has logged so far. */
  hostLog(): string;
  close(): Promise<void>;
}

/** Opens a new folder with these files. One named `../x` lies outside it. */
export async function startEditor(files: Record<string, string>): Promise<Editor> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "arche-vscode-")));
  const folder = join(home, "my models");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  mkdirSync(join(home, "data", "User"), { recursive: true });
  writeFileSync(join(home, "data", "User", "settings.json"), JSON.stringify(SETTINGS));

  const bin = join(await environment("vscode"), "bin");
  const program = join(bin, "code-server");
  const common = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const password = randomUUID();
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: home,
    TMPDIR: home,
    EXTENSIONS_GALLERY: "{}",
    PASSWORD: password,
  };
  execFileSync(program, [...common, "--install-extension", await packExtension(home)], { env, stdio: "pipe" });

  const off = ["telemetry", "update-check", "proxy", "workspace-trust"].map((feature) => `--disable-${feature}`);
  const server = spawn(program, [...common, "--bind-addr", "127.0.0.1:0", ...off], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  const exited = once(server, "exit");
  const browser = await launchChromium(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);
  async function close(): Promise<void> {
    await browser.close();
    // Its process group has the extension host too.
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    let address: string | undefined;
    for await (const line of createInterface(server.stdout)) {
      address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) break;
    }
    if (!address) throw new Error("code-server ended before it listened");
    server.stdout.resume();
    const page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
    page.setDefaultTimeout(60_000);
    await page.request.post(`${address}login`, { form: { password }, maxRedirects: 0 });
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-item").first().waitFor();
    const hostLog = () =>
      Object.entries(readFolder(join(home, "data", "logs")))
        .flatMap(([name, text]) => (name.endsWith("remoteexthost.log") ? [text] : []))
        .join("");
    return { page, folder, hostLog, close };
  } catch (error) {
    await close();
    throw error;
  }
}
