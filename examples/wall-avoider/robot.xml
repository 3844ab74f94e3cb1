<!-- A round robot on two driven wheels and two skids. It faces along x. -->
<mujoco>
  <default>
    <default class="wheel">
      <joint axis="0 1 0" armature="0.002"/>
      <geom type="cylinder" size="0.05 0.01" zaxis="0 1 0" mass="0.1" rgba="0.15 0.17 0.2 1"/>
    </default>
    <default class="skid">
      <geom type="sphere" size="0.015" mass="0.02" condim="1" priority="1"/>
    </default>
  </default>

  <worldbody>
    <body name="robot" pos="0 0 0.05">
      <freejoint/>
      <geom name="shell" type="cylinder" size="0.14 0.02" pos="0 0 0.01" mass="1.5" rgba="0.25 0.38 0.89 1"/>
      <geom class="skid" pos="0.11 0 -0.034"/>
      <geom class="skid" pos="-0.11 0 -0.035"/>
      <site name="eye_left" pos="0.11 0.08 0.04" zaxis="0.77 0.64 0"/>
      <site name="eye_ahead" pos="0.14 0 0.04" zaxis="1 0 0"/>
      <site name="eye_right" pos="0.11 -0.08 0.04" zaxis="0.77 -0.64 0"/>
      <body name="left_wheel" pos="0 0.1 0" childclass="wheel">
        <joint name="left"/>
        <geom/>
      </body>
      <body name="right_wheel" pos="0 -0.1 0" childclass="wheel">
        <joint name="right"/>
        <geom/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <velocity name="left_drive" joint="left" kv="0.2" forcerange="-0.3 0.3"/>
    <velocity name="right_drive" joint="right" kv="0.2" forcerange="-0.3 0.3"/>
  </actuator>

  <sensor>
    <rangefinder name="left_range" site="eye_left"/>
    <rangefinder name="ahead_range" site="eye_ahead"/>
    <rangefinder name="right_range" site="eye_right"/>
    <framepos name="position" objtype="body" objname="robot"/>
  </sensor>
</mujoco>
