// MuJoCo goes on after a fault as if nothing had happened, from its first state or with no controls, and only counts it.

import type { Physics } from "./physics.ts";

/** As wasm/mujoco_host.cpp reads it. */
export interface Remark {
  text: string;
  isFailure: boolean;
}

function jointAt(physics: Physics, addresses: Int32Array, address: number): string {
  return physics.nameOf(
    "joint",
    addresses.findLastIndex((first) => first <= address),
  );
}

function remarkOn(physics: Physics, warning: number, info: number): Remark {
  const { mujoco, model, file } = physics;
  const { mjWARN_BADCTRL, mjWARN_BADQPOS } = mujoco.mjtWarning;
  const said = `MuJoCo: ${mujoco.mju_warningText(warning, info)}`;
  if (warning < mjWARN_BADQPOS.value) return { text: `${said} The run may be wrong from here on`, isFailure: false };
  if (warning === mjWARN_BADCTRL.value)
    return { text: `${said} Give the command's field a \`range\``, isFailure: true };
  const joint = jointAt(physics, warning === mjWARN_BADQPOS.value ? model.jnt_qposadr : model.jnt_dofadr, info);
  return {
    text: `${said} That is the joint ${joint}; limit the forces, or shorten ${file}'s timestep`,
    isFailure: true,
  };
}

/** The gravest since the data was last reset, if there is any. */
export function gravestWarning(physics: Physics): Remark | undefined {
  for (let warning = physics.warnings.size() - 1; warning >= 0; warning--) {
    const copy = physics.warnings.get(warning);
    const info = copy?.number ? copy.lastinfo : undefined;
    copy?.delete();
    if (info !== undefined) return remarkOn(physics, warning, info);
  }
  return undefined;
}
