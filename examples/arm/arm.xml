<!-- Two links that swing in a vertical plane. At 0 both point straight out, where gravity pulls hardest. -->
<mujoco model="arm">
  <compiler angle="radian"/>
  <option timestep="0.001" integrator="implicitfast"/>

  <visual><global azimuth="115" elevation="-18"/></visual>

  <default>
    <joint type="hinge" axis="0 -1 0" damping="0.05" armature="0.01"/>
    <geom type="capsule" contype="0" conaffinity="0"/>
  </default>

  <worldbody>
    <light pos="0 -1 2" dir="0.2 0.5 -1" directional="true"/>
    <geom name="floor" type="plane" size="0.9 0.9 0.1" rgba="0.78 0.8 0.85 1"/>
    <geom name="post" fromto="0 0 0 0 0 0.8" size="0.04" rgba="0.35 0.38 0.45 1"/>
    <body name="upper_arm" pos="0 0 0.8">
      <joint name="shoulder" range="-2 2"/>
      <geom fromto="0 0 0 0.3 0 0" size="0.025" mass="0.8" rgba="0.25 0.38 0.89 1"/>
      <body name="forearm" pos="0.3 0 0">
        <joint name="elbow" range="-2.5 2.5"/>
        <geom fromto="0 0 0 0.25 0 0" size="0.02" mass="0.5" rgba="0.94 0.52 0.05 1"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="shoulder_motor" joint="shoulder"/>
    <motor name="elbow_motor" joint="elbow"/>
  </actuator>

  <sensor>
    <jointpos name="shoulder_pos" joint="shoulder"/>
    <jointpos name="elbow_pos" joint="elbow"/>
    <jointvel name="shoulder_vel" joint="shoulder"/>
    <jointvel name="elbow_vel" joint="elbow"/>
  </sensor>
</mujoco>
