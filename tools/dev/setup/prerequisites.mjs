// What the user must have installed, and how to get each thing that is missing.
import { spawnSync } from "node:child_process";
import { Failure, findProgram } from "./commands.mjs";

/**
 * @typedef {object} Prerequisite
 * @property {string} name
 * @property {() => string | undefined} find
 * @property {() => string} install The command that installs it.
 */

const minimumNodeVersion = 20;

/**
 * The command for this machine's package manager, or for Debian's if it has none that we know.
 * @param {{ apt: string, dnf: string, pacman: string, macos: string }} packages For macOS, the whole command.
 */
function installCommand({ apt, dnf, pacman, macos }) {
  if (process.platform === "darwin") return macos;
  if (findProgram("dnf")) return `sudo dnf install ${dnf}`;
  if (findProgram("pacman")) return `sudo pacman -S ${pacman}`;
  return `sudo apt-get install ${apt}`;
}

/**
 * A program that an environment variable may name. If it does, no other will do.
 * @param {string} description
 * @param {string} variable
 * @param {string[]} names
 * @param {() => string} install
 * @returns {Prerequisite}
 */
function program(description, variable, names, install) {
  const chosen = process.env[variable];
  return {
    name: chosen ? `${description} (${variable} is set to "${chosen}", which is not a program)` : description,
    find: () => (chosen ? findProgram(chosen) : findProgram(...names)),
    install,
  };
}

/** @type {Prerequisite} */
export const node = {
  name: `Node.js ${minimumNodeVersion} or later (this is ${process.versions.node})`,
  find: () => (Number.parseInt(process.versions.node, 10) >= minimumNodeVersion ? process.execPath : undefined),
  install: () => `nvm install ${minimumNodeVersion}`,
};

export const compiler = program("a C++20 compiler", "CXX", ["c++", "g++", "clang++"], () =>
  installCommand({ apt: "g++", dnf: "gcc-c++", pacman: "gcc", macos: "xcode-select --install" }),
);

export const condaClient = program(
  "a conda client (micromamba, mamba or conda)",
  "ARCHE_CONDA",
  // A client that the shell has set up is a shell function, and only these variables say where its program is.
  ["micromamba", "mamba", "conda", process.env.MAMBA_EXE ?? "", process.env.CONDA_EXE ?? ""].filter(Boolean),
  () =>
    process.platform === "darwin" ? "brew install micromamba" : '"$SHELL" <(curl -L https://micro.mamba.pm/install.sh)',
);

export const chromium = program(
  "Chromium",
  "ARCHE_CHROMIUM",
  ["chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
  () => installCommand({ apt: "chromium", dnf: "chromium", pacman: "chromium", macos: "brew install google-chrome" }),
);

/** @type {Prerequisite} */
export const git = {
  name: "git",
  find: () => findProgram("git"),
  install: () => installCommand({ apt: "git", dnf: "git", pacman: "git", macos: "xcode-select --install" }),
};

export const ngspice = program("ngspice", "ARCHE_NGSPICE", ["ngspice"], () =>
  installCommand({ apt: "ngspice", dnf: "ngspice", pacman: "ngspice", macos: "brew install ngspice" }),
);

/** @type {Prerequisite} */
export const systemC = {
  name: "SystemC",
  find: () => {
    const probe = spawnSync(locate(compiler), ["-xc++", "-E", "-"], {
      input: "#if !__has_include(<systemc>)\n#error\n#endif\n",
    });
    return probe.status === 0 ? "systemc" : undefined;
  },
  install: () => (process.platform === "darwin" ? "brew install systemc" : "sudo apt-get install libsystemc-dev"),
};

/**
 * @param {string} name
 * @param {string} command
 */
export function describeMissing(name, command) {
  return `cannot find ${name}. Install it with:\n  ${command}`;
}

/**
 * Names all that are missing at once, so that the user need not find them one run at a time.
 * @param {Prerequisite[]} prerequisites
 */
export function requireAll(prerequisites) {
  const missing = prerequisites.filter((prerequisite) => !prerequisite.find());
  if (missing.length === 0) return;
  throw new Failure(missing.map(({ name, install }) => describeMissing(name, install())).join("\nerror: "));
}

/** @param {Prerequisite} prerequisite */
export function locate({ name, find, install }) {
  const path = find();
  if (!path) throw new Failure(describeMissing(name, install()));
  return path;
}
