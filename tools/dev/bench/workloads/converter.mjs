// A network that switches: a boost converter at 100 kHz. Once it has started, its coil's current stops in each period.
import { system } from "../contenders.mjs";
import { besideOpenModelica } from "../openmodelica.mjs";

const [volts, henries, farads, ohms] = [12, 10e-6, 100e-6, 100];
// Of both the switch and the diode.
const [closed, open] = [0.01, 1e6];

// The clock starts late, so that the run ends while the diode conducts and no value is near 0.
const model = `import std.electrical
component Clock {
  var level: float64
  out y: signal
  equations { y = level }
  fn main() \`\`\`arche wait 6us; loop { level = 1; wait 3us; level = 0; wait 7us } \`\`\`
}
component LinearDiode {
  port p: Pin  port n: Pin
  quantity s: float64
  equations {
    p.i + n.i = 0
    p.v - n.v = s * (if s < 0 then 1 else ${closed})
    p.i = s * (if s < 0 then ${1 / open} else 1)
  }
}
${system([
  `part supply: VoltageSource { V: ${volts} }  part coil: Inductor { L: ${henries} }  part ground: Ground`,
  `part clock: Clock  part chopper: Switch { Ron: ${closed}, Roff: ${open} }  part diode: LinearDiode`,
  `part filter: Capacitor { C: ${farads} }  part load: Resistor { R: ${ohms} }`,
  "clock.y -> chopper.u  supply.p -- coil.p  coil.n -- chopper.p  coil.n -- diode.p  diode.n -- filter.p  diode.n -- load.p",
  "supply.n -- ground.p  chopper.n -- ground.p  filter.n -- ground.p  load.n -- ground.p",
])}`;

const modelica = `model Bench
  Real i(start = 0, fixed = true), v(start = 0, fixed = true);
  Real node, s, diode;
  Boolean high(start = false, fixed = true);
equation
  when sample(6e-6, 10e-6) then
    high = true;
  elsewhen sample(9e-6, 10e-6) then
    high = false;
  end when;
  ${henries} * der(i) = ${volts} - node;
  node = (if high then ${closed} else ${open}) * (i - diode);
  node - v = s * (if s < 0 then 1 else ${closed});
  diode = s * (if s < 0 then ${1 / open} else 1);
  ${farads} * der(v) = diode - v / ${ohms};
end Bench;
`;

export default function converter() {
  return besideOpenModelica({
    name: "converter",
    title: "converter: 2,000 periods of a boost converter (target: ahead of OpenModelica)",
    milliseconds: 20,
    model,
    modelica,
    probes: [
      ["filter.v", "v"],
      ["coil.i", "i"],
    ],
  });
}
