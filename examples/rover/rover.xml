<!-- The yard and the rover of worlds/rover.wbt, for MuJoCo. -->
<mujoco>
  <visual><global azimuth="110" elevation="-50"/></visual>
  <asset>
    <texture name="tiles" type="2d" builtin="checker" width="128" height="128" rgb1="0.82 0.84 0.88" rgb2="0.72 0.75 0.8"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true"/>
  </asset>

  <default>
    <default class="wall"><geom type="box" rgba="0.55 0.6 0.65 1"/></default>
    <default class="skid"><geom type="sphere" size="0.015" mass="0.01" condim="1" priority="1"/></default>
    <default class="wheel">
      <joint axis="0 1 0" armature="0.001"/>
      <geom type="cylinder" size="0.04 0.01" zaxis="0 1 0" mass="0.1" rgba="0.15 0.17 0.2 1"/>
    </default>
  </default>

  <worldbody>
    <geom type="plane" size="1.6 1.6 0.1" material="floor"/>
    <geom class="wall" pos="1.55 0 0.1" size="0.05 1.6 0.1"/>
    <geom class="wall" pos="-1.55 0 0.1" size="0.05 1.6 0.1"/>
    <geom class="wall" pos="0 1.55 0.1" size="1.5 0.05 0.1"/>
    <geom class="wall" pos="0 -1.55 0.1" size="1.5 0.05 0.1"/>
    <body name="rover" pos="0 0 0.04">
      <freejoint/>
      <geom type="box" size="0.1 0.07 0.02" mass="1" rgba="0.94 0.52 0.05 1"/>
      <geom class="skid" pos="0.08 0 -0.0245"/>
      <geom class="skid" pos="-0.08 0 -0.0245"/>
      <site name="middle"/>
      <site name="nose" pos="0.1 0 0.03" zaxis="1 0 0"/>
      <body pos="0 0.09 0" childclass="wheel"><joint name="left"/><geom/></body>
      <body pos="0 -0.09 0" childclass="wheel"><joint name="right"/><geom/></body>
    </body>
  </worldbody>

  <actuator>
    <velocity name="left_drive" joint="left" kv="0.2" forcerange="-0.3 0.3"/>
    <velocity name="right_drive" joint="right" kv="0.2" forcerange="-0.3 0.3"/>
  </actuator>

  <sensor>
    <gyro name="gyro" site="middle"/>
    <rangefinder name="front" site="nose"/>
    <jointpos name="left_angle" joint="left"/>
    <jointpos name="right_angle" joint="right"/>
    <framepos name="place" objtype="site" objname="middle"/>
  </sensor>
</mujoco>
