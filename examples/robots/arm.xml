<!-- A desk arm of three joints, with a force sensor at its wrist. Z is up. -->
<mujoco model="arm">
  <option timestep="0.001" integrator="implicitfast"/>
  <default>
    <geom type="capsule" size="0.015" contype="0" conaffinity="0"/>
    <joint axis="0 -1 0" armature="0.02"/>
    <position kp="400" kv="12"/>
  </default>
  <worldbody>
    <body name="base" pos="-0.32 0.08 0.15" gravcomp="1">
      <joint name="waist" axis="0 0 1"/>
      <geom type="cylinder" fromto="0 0 -0.15 0 0 0" size="0.03"/>
      <body name="upper" gravcomp="1">
        <joint name="shoulder"/>
        <geom fromto="0 0 0 0.3 0 0"/>
        <body name="forearm" pos="0.3 0 0" gravcomp="1">
          <joint name="elbow"/>
          <geom fromto="0 0 0 0.27 0 0" size="0.012"/>
          <body name="hand" pos="0.3 0 0" gravcomp="1">
            <geom type="sphere" size="0.006"/>
            <site name="wrist"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position joint="waist"/>
    <position joint="shoulder"/>
    <position joint="elbow"/>
  </actuator>
  <sensor>
    <force site="wrist"/>
  </sensor>
</mujoco>
