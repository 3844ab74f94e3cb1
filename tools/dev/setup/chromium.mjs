// The user's Chromium, headless and with its own network traffic off, for tests and benchmarks.
import { chromium as playwright } from "playwright-core";
import { chromium, locate } from "./prerequisites.mjs";

const flags = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

/** @param {string[]} moreFlags */
export function launchChromium(moreFlags = []) {
  return playwright.launch({ executablePath: locate(chromium), args: [...flags, ...moreFlags] });
}
