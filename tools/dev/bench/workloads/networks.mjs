// Many small networks that share nothing, each with events at times of its own. An event must cost only its own network.
import { system } from "../contenders.mjs";
import { body, measureGrowth } from "./growth.mjs";

const flags = ["--quiet", "--for", "10s"];

/** @type {import("./growth.mjs").Dimensions} */
const dimensions = {
  sampled: {
    size: 200,
    flags,
    model: (size) => `component Tank {
  param id: int32
  var inflow: float64
  quantity level: float64 = 1
  equations { der(level) = inflow - 0.2 * level }
  fn main() ${body("wait us(11 * id + 1); loop { inflow = 3 - level; wait 100ms }")}
}
${system([`part tank[${size}]: Tank { id: index }`])}`,
  },
  whens: {
    size: 200,
    flags,
    model: (size) => `component Oven {
  param pace: float64
  var power: float64
  quantity T: float64 = 170
  equations { der(T) = pace * (power - T) }
  states {
    state Heating { on-enter ${body("power = 250")} }
    state Cooling { on-enter ${body("power = 20")} }
    Heating -> Cooling when [T > 185]
    Cooling -> Heating when [T < 175]
  }
}
${system([`part oven[${size}]: Oven { pace: 0.5 + 0.5 * index / ${size}.0 }`])}`,
  },
  lagwhens: {
    size: 200,
    flags,
    model: (size) => `message MOVE { to: float64 }
actuator Damper {
  in move: data receives MOVE { lag: 50ms }
  states {
    state Shut
    state Open
    Shut -> Open when [move.to.output > 0.6]
    Open -> Shut when [move.to.output < 0.3]
  }
}
component Timer {
  param id: int32
  out move: data sends MOVE
  fn main() ${body("wait us(11 * id); loop { send move MOVE { to: 1 }; wait 250ms; send move MOVE { to: 0 }; wait 250ms }")}
}
${system([
  `part damper[${size}]: Damper`,
  `part timer[${size}]: Timer { id: index }`,
  `for i in 0..${size} { timer[i].move -> damper[i].move }`,
])}`,
  },
};

export default function networks() {
  return measureGrowth("networks: what ten times the independent networks cost", dimensions);
}
