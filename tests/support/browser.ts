// Opens files in a real Chromium with the network off.
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launchChromium } from "../../tools/dev/setup/chromium.mjs";

export interface OpenPage {
  page: Page;
  /** Uncaught exceptions and console errors so far. */
  errors: string[];
  /** Every address that the page has asked for, other than its own and data: or blob: ones. */
  requests: string[];
}

export type OpenFile = (path: string, options?: BrowserContextOptions, fragment?: string) => Promise<OpenPage>;

/**
 * Call at the top of a test file, whose tests then share one Chromium. The function it returns opens a file in a
 * fresh profile, which closes when the calling test ends.
 */
export function useBrowser(): OpenFile {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async (path, options, fragment = "") => {
    const context = await browser.newContext({ offline: true, ...options });
    onTestFinished(() => context.close());
    const address = pathToFileURL(path).href;
    const opened = watch(await context.newPage(), address);
    await opened.page.goto(address + fragment);
    return opened;
  };
}

function watch(page: Page, address: string): OpenPage {
  const errors: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  page.on("request", (request) => {
    if (request.url().replace(/#.*/, "") !== address && !/^(data|blob):/.test(request.url()))
      requests.push(request.url());
  });
  return { page, errors, requests };
}
