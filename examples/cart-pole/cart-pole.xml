<!-- A pole on a cart that runs along a rail. The hinge is at 0 when the pole stands, and it starts by hanging. -->
<mujoco model="cart-pole">
  <compiler angle="radian"/>
  <option timestep="0.002" integrator="implicitfast"/>
  <visual><global azimuth="105" elevation="-14"/></visual>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" width="128" height="128" rgb1="0.82 0.84 0.88" rgb2="0.72 0.75 0.8"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true"/>
  </asset>
  <default>
    <geom contype="0" conaffinity="0" rgba="0.35 0.38 0.45 1"/>
  </default>

  <worldbody>
    <light pos="0 0 4" dir="0.25 0.5 -1" directional="true"/>
    <geom type="plane" size="1.8 1 0.1" material="floor" rgba="1 1 1 1"/>
    <geom name="rail" type="capsule" fromto="-1.15 0 0.8 1.15 0 0.8" size="0.015"/>
    <geom type="box" pos="-1.15 0 0.42" size="0.025 0.05 0.42"/>
    <geom type="box" pos="1.15 0 0.42" size="0.025 0.05 0.42"/>
    <body name="cart" pos="0 0 0.8">
      <joint name="slider" type="slide" axis="1 0 0" range="-1 1" damping="0.1"/>
      <geom type="box" size="0.11 0.05 0.05" mass="1" rgba="0.25 0.38 0.89 1"/>
      <body name="pole" pos="0 -0.075 0" euler="0 3.141592653589793 0">
        <joint name="hinge" axis="0 1 0" ref="3.141592653589793" damping="0.0005"/>
        <geom type="cylinder" size="0.028 0.024" zaxis="0 1 0" mass="0.001"/>
        <geom type="capsule" fromto="0 0 0 0 0 0.6" size="0.018" mass="0.2" rgba="0.94 0.52 0.05 1"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="belt" joint="slider"/>
  </actuator>

  <sensor>
    <jointpos name="cart_place" joint="slider"/>
    <jointvel name="cart_speed" joint="slider"/>
    <jointpos name="pole_angle" joint="hinge"/>
    <jointvel name="pole_rate" joint="hinge"/>
  </sensor>
</mujoco>
