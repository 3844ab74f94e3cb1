import { describe, expect, test } from "vitest";
import { machineWith, runNode } from "./scripts.ts";

describe.runIf(process.platform === "linux")("a missing prerequisite", () => {
  test.each(["setup/start", "setup/build", "setup/test", "setup/lint", "bench/bench"])(
    "is named by %s with its install command, together with the others",
    async (script) => {
      const { status, stderr } = await runNode([`tools/dev/${script}.mjs`], machineWith({}));
      expect(status).toBe(1);
      expect(stderr).toContain("error: cannot find a C++20 compiler. Install it with:\n  sudo apt-get install g++\n");
      expect(stderr).toMatch(/error: cannot find a conda client \(micromamba, mamba or conda\).*\n {2}.*micro\.mamba/);
      expect(stderr).not.toContain("    at ");
    },
  );

  test("stops the tests before anything is built when it is Chromium", async () => {
    const { status, stderr } = await runNode(["tools/dev/setup/test.mjs"], machineWith({ "g++": "", conda: "" }));
    expect(status).toBe(1);
    expect(stderr).toBe("error: cannot find Chromium. Install it with:\n  sudo apt-get install chromium\n");
  });

  test.each([
    ["dnf", "sudo dnf install gcc-c++"],
    ["pacman", "sudo pacman -S gcc"],
  ])("gets the command for %s where that is the package manager", async (manager, command) => {
    const { stderr } = await runNode(["tools/dev/setup/build.mjs"], machineWith({ [manager]: "", mamba: "" }));
    expect(stderr).toBe(`error: cannot find a C++20 compiler. Install it with:\n  ${command}\n`);
  });

  test("is not replaced by another program when a variable names it", async () => {
    const machine = { ...machineWith({ "g++": "", micromamba: "" }), CXX: "clang++-99" };
    const { stderr } = await runNode(["tools/dev/setup/build.mjs"], machine);
    expect(stderr).toContain('CXX is set to "clang++-99", which is not a program');
  });

  test("can be a newer Node", async () => {
    const pretend = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "18.19.0" })';
    const machine = machineWith({ "g++": "", micromamba: "" });
    const { stderr } = await runNode(["--import", pretend, "tools/dev/setup/build.mjs"], machine);
    expect(stderr).toBe(
      "error: cannot find Node.js 20 or later (this is 18.19.0). Install it with:\n  nvm install 20\n",
    );
  });
});

test("an unknown flag is refused by name", async () => {
  const { status, stderr } = await runNode(["tools/dev/setup/build.mjs", "--fast"], machineWith({}));
  expect(status).toBe(2);
  expect(stderr).toContain("'--fast'");
});
