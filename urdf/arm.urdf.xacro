<?xml version="1.0"?>
<!-- A small humanoid's trunk and five-joint left arm. With all joints at zero the arm points to the left. -->
<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="wrist_sensor" default="false"/>
  <xacro:include filename="shapes.xacro"/>
  <xacro:property name="scene" value="${xacro.load_yaml('../worlds/table.yaml')}"/>
  <xacro:include filename="skin.xacro"/>
  <xacro:property name="shoulder" value="${scene['arm']['shoulder']}"/>
  <xacro:property name="eyes" value="${scene['camera']['position']}"/>
  <xacro:property name="upper_arm" value="0.19"/>
  <xacro:property name="forearm" value="0.19"/>

  <xacro:macro name="hinge" params="name parent child axis lower upper damping xyz:='0 0 0' rpy:='0 0 0'">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <axis xyz="${axis}"/>
      <limit lower="${lower}" upper="${upper}" effort="60" velocity="8"/>
      <dynamics damping="${damping}"/>
    </joint>
  </xacro:macro>

  <link name="world"/>
  <joint name="stand" type="fixed">
    <parent link="world"/>
    <child link="trunk"/>
  </joint>

  <link name="trunk">
    <xacro:mass kg="5" z="0.2" gyration="0.1"/>
    <xacro:shape paint="joint" xyz="-0.02 0 0.01"><cylinder radius="0.11" length="0.02"/></xacro:shape>
    <xacro:shape paint="joint" xyz="-0.02 0 0.11"><cylinder radius="0.04" length="0.22"/></xacro:shape>
    <xacro:ball paint="shell" radius="0.075" xyz="-0.02 0 0.24"/>
    <xacro:shape paint="shell" xyz="-0.02 0 0.30"><cylinder radius="0.075" length="0.12"/></xacro:shape>
    <xacro:ball paint="shell" radius="0.075" xyz="-0.02 0 0.36"/>
    <xacro:shape paint="shell" xyz="0 0 ${shoulder[2]}" rpy="${pi / 2} 0 0">
      <cylinder radius="0.028" length="${2 * shoulder[1]}"/>
    </xacro:shape>
    <xacro:ball paint="joint" radius="0.034" xyz="0 ${-shoulder[1]} ${shoulder[2]}"/>
    <xacro:shape paint="joint" xyz="-0.01 0 0.48"><cylinder radius="0.02" length="0.13"/></xacro:shape>
    <xacro:ball paint="shell" radius="0.068" xyz="${eyes[0] - 0.07} 0 ${eyes[2] + 0.01}"/>
    <xacro:ball paint="lens" radius="0.013" xyz="${eyes[0] - 0.016} 0.026 ${eyes[2]}"/>
    <xacro:ball paint="lens" radius="0.013" xyz="${eyes[0] - 0.016} -0.026 ${eyes[2]}"/>
  </link>

  <xacro:hinge name="shoulder_pan" parent="trunk" child="shoulder" axis="0 0 1" lower="-2.4" upper="0.4"
               damping="3" xyz="${shoulder[0]} ${shoulder[1]} ${shoulder[2]}" rpy="0 0 ${pi / 2}"/>
  <link name="shoulder">
    <xacro:mass kg="0.2"/>
    <xacro:ball paint="joint" radius="0.034"/>
  </link>

  <xacro:hinge name="shoulder_lift" parent="shoulder" child="upper_arm" axis="0 1 0" lower="-0.8" upper="1.2"
               damping="3"/>
  <link name="upper_arm">
    <xacro:mass kg="0.2" x="${upper_arm / 2}"/>
    <xacro:rod paint="shell" radius="0.024" start="0" end="${upper_arm}"/>
    <xacro:taxel_shapes link="upper_arm"/>
  </link>

  <xacro:hinge name="elbow" parent="upper_arm" child="forearm" axis="0 0 1" lower="-2.4" upper="0.2"
               damping="1.5" xyz="${upper_arm} 0 0"/>
  <link name="forearm">
    <xacro:mass kg="0.12" x="0.06"/>
    <xacro:ball paint="joint" radius="0.027"/>
    <xacro:rod paint="shell" radius="0.021" start="0" end="0.12"/>
    <xacro:rod paint="joint" radius="0.0215" start="0.115" end="0.123"/>
    <xacro:taxel_shapes link="forearm"/>
  </link>

  <xacro:hinge name="forearm_roll" parent="forearm" child="wrist" axis="1 0 0" lower="-1.5" upper="1.5"
               damping="0.15" xyz="${forearm} 0 0"/>
  <link name="wrist">
    <xacro:mass kg="0.05" x="-0.03"/>
    <xacro:rod paint="shell" radius="0.017" start="-0.07" end="0"/>
  </link>

  <xacro:hinge name="wrist_pitch" parent="wrist" child="hand" axis="0 1 0" lower="-1.0" upper="1.2"
               damping="0.15"/>
  <link name="hand">
    <xacro:mass kg="0.05" x="0.035"/>
    <xacro:solid_box xyz="0.05 0 0.002" size="0.06 0.036 0.006"/>
    <xacro:taxel_shapes link="hand"/>
    <xacro:ball paint="joint" radius="0.018"/>
    <xacro:shape paint="glove" xyz="0.03 0 0.001"><box size="0.036 0.042 0.014"/></xacro:shape>
    <xacro:macro name="finger" params="y tip">
      <xacro:ball paint="glove" radius="0.0065" xyz="0.048 ${y} 0.002"/>
      <xacro:rod paint="glove" radius="0.0046" start="0.045" end="${tip - 0.0046}" y="${y}"/>
      <xacro:ball paint="glove" radius="0.0046" xyz="${tip - 0.0046} ${y} 0"/>
    </xacro:macro>
    <xacro:finger y="-0.0159" tip="0.078"/>
    <xacro:finger y="-0.0053" tip="0.082"/>
    <xacro:finger y="0.0053" tip="0.080"/>
    <xacro:finger y="0.0159" tip="0.073"/>
    <xacro:shape paint="glove" xyz="0.028 -0.024 -0.001" rpy="0 ${pi / 2} -0.4">
      <cylinder radius="0.0055" length="0.03"/>
    </xacro:shape>
    <xacro:ball paint="glove" radius="0.0055" xyz="0.0418 -0.0298 -0.001"/>
  </link>
  <xacro:landmark name="fingertips" parent="hand" xyz="0.08 0 0"/>
  <xacro:landmark name="grip" parent="hand" xyz="0.03 0 -0.011"/>
  <xacro:feels_contact link="hand"/>
  <xacro:taxel_sensors/>
  <xacro:if value="$(arg wrist_sensor)">
    <gazebo reference="wrist_pitch">
      <sensor name="wrist" type="force_torque">
        <topic>/wrist/wrench</topic>
        <update_rate>100</update_rate>
      </sensor>
    </gazebo>
  </xacro:if>

  <gazebo>
    <!-- The joints' damping is the derivative term: the physics integrates it stably at a 10 ms step.
         The wrist is soft, so that a tap presses with a few newtons. -->
    <plugin filename="gz-sim-joint-trajectory-controller-system"
            name="gz::sim::systems::JointTrajectoryController">
      <topic>/arm/joint_trajectory</topic>
      <xacro:macro name="servo" params="joint gain">
        <joint_name>${joint}</joint_name>
        <position_p_gain>${gain}</position_p_gain>
      </xacro:macro>
      <xacro:servo joint="shoulder_pan" gain="150"/>
      <xacro:servo joint="shoulder_lift" gain="150"/>
      <xacro:servo joint="elbow" gain="75"/>
      <xacro:servo joint="forearm_roll" gain="7.5"/>
      <xacro:servo joint="wrist_pitch" gain="7.5"/>
    </plugin>
    <plugin filename="gz-sim-joint-state-publisher-system" name="gz::sim::systems::JointStatePublisher">
      <topic>/arm/joint_states</topic>
      <joint_name>shoulder_pan</joint_name>
      <joint_name>shoulder_lift</joint_name>
      <joint_name>elbow</joint_name>
      <joint_name>forearm_roll</joint_name>
      <joint_name>wrist_pitch</joint_name>
    </plugin>
    <!-- This joint starts attached, which is why the zero posture holds the rake on its rack. -->
    <plugin filename="gz-sim-detachable-joint-system" name="gz::sim::systems::DetachableJoint">
      <parent_link>hand</parent_link>
      <child_model>rake</child_model>
      <child_link>rake</child_link>
      <attach_topic>/rake/attach</attach_topic>
      <detach_topic>/rake/detach</detach_topic>
      <output_topic>/rake/state</output_topic>
    </plugin>
  </gazebo>
</robot>
