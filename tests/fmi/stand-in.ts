// Packs stand_in.cpp as an FMU of either version.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, type Zippable, zipSync } from "fflate";
import { root } from "../support/archec.ts";

export const VERSIONS = [2, 3] as const;
export type Version = (typeof VERSIONS)[number];

export const BINARY = { 2: "binaries/linux64/echo.so", 3: "binaries/x86_64-linux/echo.so" };

// In the order of their references: the name, the causality, the type and the start value.
const SCALARS = [
  ["u", "input", "Float64", "0"],
  ["y", "output", "Float64"],
  ["clock.t", "output", "Float64"],
  ["x", "output", "Float64", "0"],
  ["amp.gain", "parameter", "Float64", "1"],
  ["at", "parameter", "Float64", "0"],
  ["n[1]", "input", "Int32", "0"],
  ["twice", "output", "Int32"],
  ["on", "input", "Boolean", "false"],
  ["not(on)", "output", "Boolean"],
  ["stored", "output", "Float64"],
];

function variables(version: Version): string {
  const scalars = SCALARS.map(([name, causality, type, start], reference) => {
    const initial = start && causality === "output" ? ' initial="exact"' : "";
    const common = `name="${name}" valueReference="${reference}" causality="${causality}"${initial}`;
    const typed = start ? `start="${start}"` : "";
    if (version === 3) return `<${type} ${common} ${typed}/>`;
    return `<ScalarVariable ${common}><${{ Float64: "Real", Int32: "Integer" }[type] ?? type} ${typed}/></ScalarVariable>`;
  });
  const mishap = 'name="mishap" valueReference="99" causality="parameter"';
  if (version === 2) return `${scalars.join("\n")}<ScalarVariable ${mishap}><String start=""/></ScalarVariable>`;
  return `${scalars.join("\n")}
<String ${mishap}><Start value=""/></String>
<UInt64 name="size" valueReference="98" causality="structuralParameter" start="2"/>
<Float32 name="pair" valueReference="11" causality="input" start="0"><Dimension valueReference="98"/></Float32>
<Float64 name="product" valueReference="12" causality="output"><Dimension start="2"/></Float64>
<Float64 name="A" valueReference="13" causality="parameter" start="1 0 0 1"><Dimension start="2"/><Dimension start="2"/></Float64>`;
}

export function description(version: Version, token = "right"): Uint8Array {
  return strToU8(`<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="${version}.0" modelName="Echo" ${version === 2 ? "guid" : "instantiationToken"}="${token}">
<CoSimulation modelIdentifier="echo"/>
<DefaultExperiment stepSize="0.5"/>
<ModelVariables>${variables(version)}</ModelVariables>
</fmiModelDescription>`);
}

/** `changes` add entries, or replace or remove them. */
export function standIn(version: Version, changes: Record<string, Zippable[string] | undefined> = {}): Uint8Array {
  const entries = {
    "modelDescription.xml": description(version),
    [BINARY[version]]: readFileSync(join(root, "build", "native", "tests", "fmi", "stand_in.so")),
    "resources/tables/größe.txt": strToU8("42.5"),
    ...changes,
  };
  return zipSync(Object.fromEntries(Object.entries(entries).filter(([, entry]) => entry)), { level: 1 });
}

export const BLOCK = 'fmu Echo { file: "echo.fmu"  step: 10ms }\n';
