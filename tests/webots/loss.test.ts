// What the bridge does when Webots is not there, or dies: its library then exits the process, or spins.
import { describe, expect, test } from "vitest";
import { simulate } from "../plants/support.ts";
import { bridgePath, rover, runBridge, standIn, startBridge } from "./bridge.ts";
import { Bus } from "./bus.ts";

const lost = "the connection to Webots was lost; start Webots again";

function asPlant(script: string, flags: string[] = []) {
  const plant = `'${bridgePath}' --model '${rover.model}' --plant`;
  return simulate([rover.model, "--for", "1s", "--plant", plant, ...flags], { env: standIn(rover.world, script) });
}

describe.each(process.platform === "linux" ? ["die", "spin"] : ["die"])("when Webots is lost with %s", (how) => {
  test("a controller says so, and its JSON document is whole", async () => {
    const bridge = await runBridge(["--model", rover.model, "--json"], standIn(rover.world, `${how}=11`), 1);
    expect(bridge.log).toContain(`error: ${lost}`);
    expect(JSON.parse(bridge.out.join("\n")).final["rover.pilot.state"]).toBe("Straight");
  });

  test("a plant answers with the reason", () => {
    // A spin is measured in processor time, of which a busy machine gives little.
    const { status, stderr } = asPlant(`${how}=11`, ["--plant-timeout", "1min"]);
    expect(stderr).toContain(`the plant reports an error: ${lost}`);
    expect(status).toBe(1);
  });

  test("a host says so and drops its Ready leases, with no second signal", async () => {
    const bus = await Bus.start();
    const bridge = startBridge(bus.flags(rover.folder), standIn(rover.world, `${how}=11`));
    if (how === "spin") {
      await bridge.says("stand-in: spinning");
      bridge.process.kill("SIGTERM");
    }
    expect(await bridge.status).toBe(1);
    expect(bridge.err.filter((line) => line.includes("error"))).toEqual([expect.stringContaining(lost)]);
    await bus.peer.until(() => bus.leases("gone").length === 5);
  });
});

test("a Webots that is paused is not taken for lost", async () => {
  const bridge = await runBridge(["--model", rover.model, "--for", "20ms"], standIn(rover.world, "pause=3000"));
  expect(bridge.log).not.toContain("error");
});

describe("under archec", () => {
  test("a Webots that is not there gets advice about Webots", () => {
    const advice = /Webots.*`controller "<extern>"`/;
    expect(asPlant("absent=1")).toMatchObject({ status: 1, stderr: expect.stringMatching(advice) });
    const impatient = asPlant("absent=50000", ["--plant-timeout", "200ms"]);
    expect(impatient.stderr).toMatch(advice);
    expect(impatient.stderr).not.toContain("flush");
  });

  test("a Webots that starts after the usual timeout is waited for", () => {
    expect(asPlant("late=10500").status).toBe(0);
  });
});
