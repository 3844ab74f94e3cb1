<!-- A room 3 m square. -->
<mujoco model="room">
  <include file="robot.xml"/>
  <option timestep="0.002" integrator="implicitfast"/>
  <visual><global azimuth="110" elevation="-50"/></visual>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" width="128" height="128" rgb1="0.82 0.84 0.88" rgb2="0.72 0.75 0.8"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true"/>
  </asset>

  <worldbody>
    <light pos="0 0 3" dir="0.3 0.4 -1" directional="true"/>
    <geom name="floor" type="plane" size="1.6 1.6 0.1" material="floor"/>
    <geom name="east" type="box" pos="1.55 0 0.15" size="0.05 1.6 0.15"/>
    <geom name="west" type="box" pos="-1.55 0 0.15" size="0.05 1.6 0.15"/>
    <geom name="north" type="box" pos="0 1.55 0.15" size="1.6 0.05 0.15"/>
    <geom name="south" type="box" pos="0 -1.55 0.15" size="1.6 0.05 0.15"/>
  </worldbody>
</mujoco>
