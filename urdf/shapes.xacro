<?xml version="1.0"?>
<!-- Primitives from which the robot and the rake are drawn. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="shell"><color rgba="0.90 0.90 0.88 1"/></material>
  <material name="joint"><color rgba="0.42 0.45 0.50 1"/></material>
  <material name="glove"><color rgba="0.20 0.42 0.72 1"/></material>
  <material name="lens"><color rgba="0.05 0.05 0.07 1"/></material>
  <material name="handle"><color rgba="0.55 0.30 0.14 1"/></material>
  <material name="steel"><color rgba="0.70 0.20 0.14 1"/></material>

  <xacro:macro name="shape" params="paint xyz rpy:='0 0 0' *geometry">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="geometry"/></geometry>
      <material name="${paint}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="ball" params="paint radius xyz:='0 0 0'">
    <xacro:shape paint="${paint}" xyz="${xyz}"><sphere radius="${radius}"/></xacro:shape>
  </xacro:macro>

  <!-- A cylinder along x. -->
  <xacro:macro name="rod" params="paint radius start end y:=0 z:=0">
    <xacro:shape paint="${paint}" xyz="${(start + end) / 2} ${y} ${z}" rpy="0 ${pi / 2} 0">
      <cylinder radius="${radius}" length="${end - start}"/>
    </xacro:shape>
  </xacro:macro>

  <xacro:macro name="solid_box" params="xyz size">
    <collision>
      <origin xyz="${xyz}"/>
      <geometry><box size="${size}"/></geometry>
    </collision>
  </xacro:macro>

  <xacro:macro name="mass" params="kg x:=0 z:=0 gyration:=0.04">
    <xacro:property name="moment" value="${kg * gyration ** 2}"/>
    <inertial>
      <origin xyz="${x} 0 ${z}"/>
      <mass value="${kg}"/>
      <inertia ixx="${moment}" iyy="${moment}" izz="${moment}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>

  <!-- A named point on a link. -->
  <xacro:macro name="landmark" params="name parent xyz">
    <link name="${name}"/>
    <joint name="${name}_mount" type="fixed">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <origin xyz="${xyz}"/>
    </joint>
  </xacro:macro>

  <!-- Gazebo names a link's first collision <link>_collision. -->
  <xacro:macro name="feels_contact" params="link">
    <gazebo reference="${link}">
      <sensor name="${link}_skin" type="contact">
        <contact>
          <collision>${link}_collision</collision>
          <topic>/hand/contacts</topic>
        </contact>
      </sensor>
    </gazebo>
  </xacro:macro>
</robot>
