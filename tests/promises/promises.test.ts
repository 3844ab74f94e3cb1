// What worked in a release keeps working, and its stored data keeps opening. tests/README.md says how to record.
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { archecPath, packageArchec } from "../support/archec.ts";
import { condense, readRecordings, withoutAdditions } from "./recording.mjs";
import { uses } from "./uses.mjs";

const build = { bin: dirname(archecPath), package: dirname(packageArchec) };
const recordings = readRecordings();

test("every use has a recording, and every recording a use", () => {
  expect(Object.keys(uses).sort()).toEqual(Object.keys(recordings).sort());
});

test.each(Object.keys(uses))("%s", async (name) => {
  expect(withoutAdditions(await uses[name](build), recordings[name])).toEqual(recordings[name]);
});

describe.each([2, 40])("a recording of %i events", (length) => {
  const result = () => ({ end: 5, events: Array.from({ length }, (_, t) => ({ t, kind: "log", text: "hello" })) });
  const recorded = condense(result());
  const seenAfter = (change) => {
    const changed = result();
    change(changed, changed.events.at(-1));
    return withoutAdditions(changed, recorded);
  };

  test("allows new fields", () => {
    expect(seenAfter((all, last) => Object.assign(all, { more: 1 }) && Object.assign(last, { more: 1 }))).toEqual(
      recorded,
    );
  });

  test.each([
    ["a field that is gone", (all) => delete all.end],
    ["an event's field that is gone", (_, last) => delete last.text],
    ["another value", (_, last) => last.t++],
    ["another type", (all) => Object.assign(all, { end: "5" })],
    ["an event less", (all) => all.events.pop()],
    ["an event more", (all, last) => all.events.push(last)],
  ])("refuses %s", (_, change) => {
    expect(seenAfter(change)).not.toEqual(recorded);
  });
});
