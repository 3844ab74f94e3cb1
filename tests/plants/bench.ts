// A small world for MuJoCo, and models that are bound to it.

// No gravity and a cart of 1 kg, so that a force of 1 N adds 0.001 m/s in each step.
export const files = {
  "world/bench.xml": `<mujoco>
    <include file="more/bodies.xml"/>
    <compiler meshdir="meshes"/>
    <option timestep="0.001" gravity="0 0 0"><flag contact="disable"/></option>
    <asset><mesh name="wedge" file="wedge.obj"/></asset>
    <actuator><motor name="thrust" joint="rail"/></actuator>
    <sensor>
      <jointpos name="place" joint="rail"/><jointvel name="speed" joint="rail"/>
      <actuatorfrc name="force" actuator="thrust"/>
      <ballquat name="turn" joint="socket"/><ballangvel name="spin" joint="socket"/>
      <framepos name="drift" objtype="xbody" objname="stone"/><jointpos name="swing" joint="the-hinge"/>
      <rangefinder name="sky" site="up" cutoff="0.5"/>
    </sensor>
    <keyframe><key name="home" ctrl="0.7"/></keyframe>
  </mujoco>`,
  "world/more/bodies.xml": `<mujoco><worldbody>
    <site name="up" pos="9 9 9"/>
    <body><joint name="rail" type="slide" axis="1 0 0"/><geom type="mesh" mesh="wedge" mass="1"/></body>
    <body><joint name="socket" type="ball"/><geom size="0.1"/></body>
    <body><joint name="the-hinge"/><geom size="0.1"/></body>
    <body name="stone"><freejoint/><geom size="0.1"/></body>
  </worldbody></mujoco>`,
  "world/meshes/wedge.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
};

export function bench({ message = "x: float64", sensing = "", response = "", plant, more = "" }) {
  return `message READING { ${message} }
message FORCE { f: float64 { range: -3..3 } }
sensor Probe { param level: float64 = 0  out out: data sends READING { ${sensing} } }
actuator Motor { in cmd: data receives FORCE { ${response} } }
system Bench {
  part probe: Probe  part motor: Motor
  plant "world/bench.xml" { ${plant} }
  ${more}
}`;
}
