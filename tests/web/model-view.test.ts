// What the views are told of a model.
import { expect, test } from "vitest";
import { archec, temporaryModel } from "../support/archec.ts";
import { pageModel } from "../support/page.ts";
import { loadSimulator } from "../support/simulator.ts";

async function describeModel(model, flags = []) {
  const [{ engine }] = await loadSimulator(model, flags);
  return engine.model;
}

function wiresOf({ parts, components, wires }) {
  const name = ([part, port]) => `${parts[part].name}.${components[parts[part].component].ports[port].name}`;
  return wires.map(({ kind, from, to, detail }) => `${kind} ${name(from)} ${name(to)} ${detail}`.trim()).sort();
}

test("wires pass through the delegated ports that the model names", async () => {
  const model = await describeModel(
    temporaryModel(`message M {}
      component Chip { out tx[2]: data sends M  in rx: data receives M  fn main() \`\`\`arche send tx[0] M \`\`\` }
      component Board { part chip: Chip  port pins = chip.tx  port back = chip.rx }
      component Rack { part board: Board  port first = board.pins[0]  board.pins[1] -> board.back }
      system S { part rack: Rack  part other: Chip  rack.first -> other.rx { latency: 2ms  loss: 0.5 } }`),
  );
  expect(wiresOf(model)).toEqual([
    "delegation rack.board.back rack.board.chip.rx",
    "delegation rack.board.chip.tx[0] rack.board.pins[0]",
    "delegation rack.board.chip.tx[1] rack.board.pins[1]",
    "delegation rack.board.pins[0] rack.first",
    "link rack.board.chip.tx[1] rack.board.chip.rx",
    "link rack.first other.rx latency 2ms and loss 0.5",
  ]);
});

test("a port offers its `receives`, else what it has handlers and transitions for", async () => {
  const { components, messages } = await describeModel(
    temporaryModel(`message A {}  message B {}  message C {}
      component Listed { in rx: data receives C  fn main() \`\`\`arche \`\`\` }
      component Open { in rx: data  states { state S  S -> S on B } }
      component Idle { in rx: data receives A }
      system S { part listed: Listed  part open: Open  part idle: Idle }`),
  );
  expect(components.map(({ ports }) => ports[0].accepts.map((index) => messages[index].name))).toEqual([
    ["C"],
    ["B"],
    [],
  ]);
});

test("--watch names the first plots, and one that cannot be plotted is refused", async () => {
  const door = pageModel("door");
  const { defaultPlots } = await describeModel(door, ["--watch", "clock.beats,clock.beat.n"]);
  expect(defaultPlots).toEqual(["clock.beats", "clock.beat.n"]);
  const { status, stdout, stderr } = archec(["sim", door, "--watch", "clock.beatz", "--html", "-"]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("did you mean `beats`");
});

test("a machine that waits on a slow network plays in about a minute, and a network alone in real time", async () => {
  const paceOf = async (example, length) =>
    (await loadSimulator(`examples/${example}.arche`, ["--for", length]))[0].engine.model.pace.ns;
  expect(await paceOf("thermostat", "2h")).toBe(120e9);
  expect(await paceOf("thermostat", "10s")).toBe(1e9);
  expect(await paceOf("mass-on-a-spring", "2h")).toBe(1e9);
});
