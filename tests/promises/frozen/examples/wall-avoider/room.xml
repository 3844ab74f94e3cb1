<!-- A room 3 m square. -->
<mujoco model="room">
  <include file="robot.xml"/>
  <option timestep="0.002" integrator="implicitfast"/>

  <worldbody>
    <light pos="0 0 3"/>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <geom name="east" type="box" pos="1.55 0 0.15" size="0.05 1.6 0.15"/>
    <geom name="west" type="box" pos="-1.55 0 0.15" size="0.05 1.6 0.15"/>
    <geom name="north" type="box" pos="0 1.55 0.15" size="1.6 0.05 0.15"/>
    <geom name="south" type="box" pos="0 -1.55 0.15" size="1.6 0.05 0.15"/>
  </worldbody>
</mujoco>
