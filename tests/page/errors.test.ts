// What the header and the scrubber keep showing of a run.
import { expect, test } from "vitest";
import { temporaryModel } from "../support/archec.ts";
import { pageModel, usePages } from "../support/page.ts";
import { userOf } from "./user.ts";

const open = usePages();

test("an error that a rush passed stays counted, is marked, and the count leads to it", async () => {
  const { page } = await open(pageModel("faulty"), ["--send", '1500ms sink.rx TICK {"n":1}']);
  const { click, field, sim, texts, until } = userOf(page);
  expect(await texts(".run-status")).toEqual([]);
  await click("Run to the end");
  await until("archeSim.now === archeSim.end");

  const slider = await field("Time scrubber").boundingBox();
  const shareOf = async (name) => {
    const { x, width } = await page.getByRole("img", { name }).boundingBox();
    return (x + width / 2 - slider.x - 7) / (slider.width - 14);
  };
  expect(await shareOf("Error at 700.003 ms")).toBeCloseTo(0.7 / 3, 2);
  expect(await shareOf("Input at 1.500 s")).toBeCloseTo(0.5, 2);

  await field("Filter by kind").selectOption("log");
  await click("1 error");
  await expect.poll(() => sim("now")).toBe(700_003_000);
  await expect.poll(() => texts(".row.kind-error")).toEqual([expect.stringContaining("division by zero")]);
  const [row, list] = [await page.locator(".row.kind-error").boundingBox(), await page.locator(".rows").boundingBox()];
  expect(row.y > list.y && row.y + row.height < list.y + list.height).toBe(true);

  await sim("seek(0)");
  expect(await texts(".error-count")).toEqual(["1 error"]);
  await click("Reset");
  expect(await texts(".error-count, .error-mark, .input-mark")).toEqual([]);
  await page.evaluate("archeSim.inject('sink', 'rx', 'TICK', { n: 70000 }); archeSim.seek(3e9)");
  expect(await texts(".error-count")).toEqual(["2 errors"]);
});

test("the first error is shown even when its instant goes on for many rows", async () => {
  const model = temporaryModel(`component P {
      var n: int32
      states { state A  state B  state C
        A -> B on "after 1ms" do \`\`\`arche n = 1 / n \`\`\`
        B -> C do \`\`\`arche while n < 500 { n += 1; log "{n}" } \`\`\`
      }
    }
    system S { part p: P }`);
  const { click, sim, texts } = userOf((await open(model)).page);
  await sim("seek(1e9)");
  await click("1 error");
  await expect.poll(() => texts(".row.kind-error")).toHaveLength(1);
});

test("a run that has ended says why", async () => {
  const { page } = await open(pageModel("faulty"), ["--for", "1ms"]);
  const { sim, texts } = userOf(page);
  await sim("seek(1e6)");
  expect(await texts(".ending")).toEqual(["The run has ended: it reached its duration of 1 ms."]);
  await sim("seek(5e5)");
  expect(await texts(".ending")).toEqual([]);
  await sim("inject('echo', 'rx', 'PING')");
  expect(await texts(".ending")).toEqual([expect.stringMatching(/^An error ended the run at 0.500 ms.*never ends/)]);
  expect(await texts(".run-status button")).toEqual(["1 error"]);
});
