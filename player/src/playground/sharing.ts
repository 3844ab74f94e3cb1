// The two ways to hand a model on with its run: a link, and a page.

import { templates } from "../stage/carried.ts";
import { mujocoElement } from "../stage/mujoco.ts";
import { compiler } from "./compiler/thread.ts";
import type { Desk } from "./desk.ts";
import { bareAddress, writeFragment } from "./storage/link.ts";

export async function linkTo({ stored, stage }: Desk): Promise<string> {
  // The seed is spelt out, so that the link says which run it is.
  const run = { seed: stage.run?.present().seed, ...stored.run };
  return `${bareAddress()}#${await writeFragment({ ...stored, run })}`;
}

/** What `archec sim --html` writes with the run's seed, params, inputs and plots as flags. */
export async function pageOf(desk: Desk): Promise<string> {
  const { runner, stage } = desk;
  await runner.settled();
  if (runner.status !== "running" || !stage.run) throw new Error("The model has errors. Mend them first.");
  const [changed, present] = [stage.run.setting, stage.run.present()];
  const setting = { ...present, end: changed.end, plots: changed.plots && present.plots };
  return compiler.page({ ...desk.project, system: stage.run.session.model.system }, setting, {
    ...templates,
    mujoco: mujocoElement(),
  });
}
