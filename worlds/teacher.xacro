<?xml version="1.0"?>
<!-- A teacher's pointing hand. It rides on unseen sliders, whose soft servos make a press about a newton. -->
<sdf xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="teacher" params="skin_rgb sleeve_rgb">
    <xacro:property name="tip" value="${scene['teacher']['fingertip_radius']}"/>
    <xacro:macro name="carriage" params="name parent type axis damping">
      <link name="${name}">
        <gravity>false</gravity>
        <inertial>
          <mass>0.01</mass>
          <inertia><ixx>1e-4</ixx><iyy>1e-4</iyy><izz>1e-4</izz></inertia>
        </inertial>
      </link>
      <joint name="${name}_joint" type="${type}">
        <parent>${parent}</parent>
        <child>${name}</child>
        <axis><xyz>${axis}</xyz><dynamics><damping>${damping}</damping></dynamics></axis>
      </joint>
    </xacro:macro>
    <xacro:macro name="flesh" params="name rgb radius start end y:=0 z:=0">
      <visual name="${name}">
        <pose>${(start + end) / 2} ${y} ${z} 0 ${pi / 2} 0</pose>
        <geometry><capsule><radius>${radius}</radius><length>${end - start}</length></capsule></geometry>
        <material><ambient>${rgb} 1</ambient><diffuse>${rgb} 1</diffuse></material>
      </visual>
    </xacro:macro>

    <model name="teacher">
      <pose>${' '.join(map(str, scene['teacher']['parked']))} 0 0 0</pose>
      <xacro:carriage name="x" parent="world" type="prismatic" axis="1 0 0" damping="6"/>
      <xacro:carriage name="y" parent="x" type="prismatic" axis="0 1 0" damping="6"/>
      <xacro:carriage name="z" parent="y" type="prismatic" axis="0 0 1" damping="6"/>
      <xacro:carriage name="yaw" parent="z" type="revolute" axis="0 0 1" damping="0.06"/>
      <link name="hand">
        <pose>0 0 0 0 -0.6 0</pose>
        <gravity>false</gravity>
        <inertial>
          <mass>0.01</mass>
          <inertia><ixx>1e-4</ixx><iyy>1e-4</iyy><izz>1e-4</izz></inertia>
        </inertial>
        <collision name="fingertip"><geometry><sphere><radius>${tip}</radius></sphere></geometry></collision>
        <xacro:flesh name="finger" rgb="${skin_rgb}" radius="${tip}" start="0" end="0.075"/>
        <xacro:flesh name="fist" rgb="${skin_rgb}" radius="0.023" start="0.085" end="0.13" y="0.012"/>
        <xacro:flesh name="sleeve" rgb="${sleeve_rgb}" radius="0.022" start="0.17" end="0.42" y="0.012"/>
      </link>
      <joint name="wrist" type="fixed"><parent>yaw</parent><child>hand</child></joint>
      <plugin filename="gz-sim-joint-trajectory-controller-system"
              name="gz::sim::systems::JointTrajectoryController">
        <topic>/teacher/joint_trajectory</topic>
        <joint_name>x_joint</joint_name><position_p_gain>300</position_p_gain>
        <joint_name>y_joint</joint_name><position_p_gain>300</position_p_gain>
        <joint_name>z_joint</joint_name><position_p_gain>300</position_p_gain>
        <joint_name>yaw_joint</joint_name><position_p_gain>3</position_p_gain>
      </plugin>
    </model>
  </xacro:macro>
</sdf>
