// The entry of the script that holds MuJoCo's loader and the 3D view. `loader.ts` unpacks and runs it.

import { newWorld } from "../../../web/mujoco/world.ts";
import { View } from "./view.ts";

window.archeWorldView = View;

export { newWorld };
