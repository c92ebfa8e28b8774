<?xml version="1.0"?>
<!-- The table scene of Hikita et al. (2008), for Gazebo Harmonic and Jetty. -->
<sdf version="1.9" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="arm" default="arm.urdf"/>
  <xacro:arg name="rake" default="rake.urdf"/>
  <!-- The arm's `grip` frame at the zero posture. -->
  <xacro:arg name="rack_pose" default="0 0.535 0.359 0 0 1.5708"/>
  <xacro:arg name="hidden_target" default="false"/>
  <xacro:arg name="fixed_targets" default="false"/>
  <xacro:arg name="plain" default="false"/>
  <xacro:arg name="target_scale" default="1"/>
  <xacro:arg name="dark" default="false"/>
  <xacro:arg name="teacher" default="false"/>
  <xacro:arg name="teacher_skin" default="0.8 0.6 0.5"/>
  <xacro:arg name="sleeve" default="0.2 0.4 0.3"/>
  <xacro:arg name="pace" default="1"/>
  <xacro:arg name="camera_width" default="320"/>
  <xacro:arg name="camera_rate" default="10"/>

  <xacro:property name="scene" value="${xacro.load_yaml('table.yaml')}"/>
  <xacro:property name="table" value="${scene['table']}"/>
  <xacro:property name="camera" value="${scene['camera']}"/>
  <xacro:property name="target" value="${scene['target']}"/>
  <xacro:property name="black" value="${' '.join(map(str, target['colour']))}"/>
  <xacro:property name="wood" value="${' '.join(map(str, table['colour']))}"/>
  <xacro:property name="puck_height" value="${table['height'] + target['height'] / 2 + 0.0005}"/>
  <xacro:property name="plain" value="$(arg plain)"/>
  <xacro:property name="target_scale" value="$(arg target_scale)"/>
  <xacro:property name="dark" value="$(arg dark)"/>
  <xacro:property name="hidden_target" value="$(arg hidden_target)"/>
  <xacro:property name="camera_width" value="$(arg camera_width)"/>

  <xacro:include filename="teacher.xacro"/>

  <xacro:macro name="puck" params="rgb">
    <visual name="puck">
      <geometry><cylinder><radius>${target['radius'] * target_scale}</radius><length>${target['height']}</length></cylinder></geometry>
      <material><ambient>${rgb} 1</ambient><diffuse>${rgb} 1</diffuse></material>
    </visual>
  </xacro:macro>

  <xacro:macro name="block" params="name xyz size rgb">
    <visual name="${name}">
      <pose>${xyz} 0 0 0</pose>
      <!-- Without a GPU, drawing these large faces into the shadow maps would be most of a frame's cost. -->
      <cast_shadows>false</cast_shadows>
      <geometry><box><size>${size}</size></box></geometry>
      <material><ambient>${rgb} 1</ambient><diffuse>${rgb} 1</diffuse></material>
    </visual>
  </xacro:macro>

  <xacro:macro name="solid" params="xyz size">
    <collision name="surface">
      <pose>${xyz} 0 0 0</pose>
      <geometry><box><size>${size}</size></box></geometry>
      <surface><contact><collide_bitmask>1</collide_bitmask></contact></surface>
    </collision>
  </xacro:macro>

  <world name="table">
    <physics name="steps" type="dart">
      <max_step_size>0.01</max_step_size>
      <real_time_factor>$(arg pace)</real_time_factor>
    </physics>
    <plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
    <plugin filename="gz-sim-user-commands-system" name="gz::sim::systems::UserCommands"/>
    <plugin filename="gz-sim-scene-broadcaster-system" name="gz::sim::systems::SceneBroadcaster"/>
    <plugin filename="gz-sim-contact-system" name="gz::sim::systems::Contact"/>
    <plugin filename="gz-sim-forcetorque-system" name="gz::sim::systems::ForceTorque"/>
    <plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors">
      <render_engine>ogre2</render_engine>
    </plugin>
    <!-- A plain Boolean for every step in contact, so that the bridge needs only standard message types. -->
    <plugin filename="gz-sim-triggered-publisher-system" name="gz::sim::systems::TriggeredPublisher">
      <input type="gz.msgs.Contacts" topic="/hand/contacts"/>
      <output type="gz.msgs.Boolean" topic="/hand/pressed">data: true</output>
    </plugin>

    <scene>
      <ambient>${'0.003 0.003 0.003' if dark else '0.62 0.62 0.64'}</ambient>
      <background>${'0 0 0' if dark else '0.86 0.88 0.91'}</background>
      <shadows>true</shadows>
      <grid>false</grid>
    </scene>
    <xacro:unless value="${dark}">
      <light name="ceiling" type="directional">
        <cast_shadows>${'false' if plain else 'true'}</cast_shadows>
        <diffuse>0.40 0.39 0.36 1</diffuse>
        <specular>0.2 0.2 0.2 1</specular>
        <direction>-0.25 -0.3 -1</direction>
      </light>
      <light name="window" type="directional">
        <cast_shadows>false</cast_shadows>
        <diffuse>0.45 0.45 0.46 1</diffuse>
        <specular>0.1 0.1 0.1 1</specular>
        <direction>0.4 0.3 -1</direction>
      </light>
    </xacro:unless>

    <model name="room">
      <static>true</static>
      <link name="floor">
        <xacro:block name="floor" xyz="0 0 -0.01" size="8 8 0.02" rgb="${wood if plain else '0.56 0.59 0.63'}"/>
      </link>
    </model>

    <model name="table">
      <static>true</static>
      <pose>${table['near_edge'] + table['depth'] / 2} 0 ${table['height']} 0 0 0</pose>
      <link name="top">
        <xacro:solid xyz="0 0 -0.01" size="${table['depth']} ${table['width']} 0.02"/>
        <xacro:macro name="planks" params="n">
          <xacro:property name="shade" value="${1 if plain else [1.0, 0.96, 1.02, 0.98, 0.95, 1.01][n]}"/>
          <xacro:block name="plank_${n}" xyz="${(n - 2.5) * table['depth'] / 6} 0 -0.01"
                       size="${table['depth'] / 6} ${table['width']} 0.02"
                       rgb="${table['colour'][0] * shade} ${table['colour'][1] * shade} ${table['colour'][2] * shade}"/>
          <xacro:if value="${n &lt; 5}"><xacro:planks n="${n + 1}"/></xacro:if>
        </xacro:macro>
        <xacro:planks n="0"/>
        <xacro:macro name="leg" params="x y">
          <xacro:block name="leg_${x + 1}_${y + 1}" size="0.025 0.025 ${table['height'] - 0.02}"
                       xyz="${x * (table['depth'] / 2 - 0.03)} ${y * (table['width'] / 2 - 0.03)} ${-table['height'] / 2 - 0.01}"
                       rgb="0.30 0.31 0.34"/>
        </xacro:macro>
        <xacro:leg x="1" y="1"/>
        <xacro:leg x="1" y="-1"/>
        <xacro:leg x="-1" y="1"/>
        <xacro:leg x="-1" y="-1"/>
      </link>
    </model>

    <!-- The target rides on two unseen sliders that cover any distance in one step. -->
    <model name="target">
      <pose>0 0 ${puck_height} 0 0 0</pose>
      <link name="carriage"/>
      <link name="puck">
        <xacro:unless value="${dark}">
          <collision name="puck">
            <geometry><cylinder><radius>${target['radius']}</radius><length>${target['height']}</length></cylinder></geometry>
            <surface><contact><collide_bitmask>1</collide_bitmask></contact></surface>
          </collision>
          <xacro:puck rgb="${wood if hidden_target else black}"/>
        </xacro:unless>
        <xacro:if value="${dark}">
          <visual name="light_point">
            <pose>0 0 ${scene['light_point']['height'] - puck_height} 0 0 0</pose>
            <geometry><sphere><radius>${scene['light_point']['radius']}</radius></sphere></geometry>
            <material><emissive>1 0.2 0.1 1</emissive></material>
          </visual>
        </xacro:if>
      </link>
      <xacro:macro name="slider" params="name parent child axis">
        <joint name="${name}" type="prismatic">
          <parent>${parent}</parent>
          <child>${child}</child>
          <axis><xyz>${axis}</xyz></axis>
        </joint>
        <plugin filename="gz-sim-joint-position-controller-system"
                name="gz::sim::systems::JointPositionController">
          <joint_name>${name}</joint_name>
          <topic>/target/${name}</topic>
          <use_velocity_commands>true</use_velocity_commands>
          <cmd_max>100</cmd_max>
        </plugin>
      </xacro:macro>
      <xacro:slider name="x" parent="world" child="carriage" axis="1 0 0"/>
      <xacro:slider name="y" parent="carriage" child="puck" axis="0 1 0"/>
    </model>

    <xacro:if value="$(arg fixed_targets)">
      <xacro:macro name="fixed_target" params="n">
        <model name="fixed_target_${n}">
          <static>true</static>
          <pose>${target['fixed'][n][0]} ${target['fixed'][n][1]} ${puck_height} 0 0 0</pose>
          <link name="puck"><xacro:puck rgb="${black}"/></link>
        </model>
      </xacro:macro>
      <xacro:fixed_target n="0"/>
      <xacro:fixed_target n="1"/>
    </xacro:if>

    <xacro:if value="$(arg teacher)">
      <xacro:teacher skin_rgb="$(arg teacher_skin)" sleeve_rgb="$(arg sleeve)"/>
    </xacro:if>

    <model name="rack">
      <static>true</static>
      <pose>$(arg rack_pose)</pose>
      <link name="shelf">
        <xacro:solid xyz="0.10 0 -0.013" size="0.07 0.06 0.01"/>
        <xacro:block name="shelf" xyz="0.10 0 -0.013" size="0.07 0.06 0.01" rgb="0.30 0.31 0.34"/>
        <xacro:block name="post" xyz="0.10 0 -0.218" size="0.02 0.02 0.4" rgb="0.30 0.31 0.34"/>
      </link>
    </model>
    <include>
      <uri>$(arg rake)</uri>
      <pose>$(arg rack_pose)</pose>
    </include>
    <include>
      <uri>$(arg arm)</uri>
    </include>

    <model name="eye">
      <static>true</static>
      <pose>${' '.join(map(str, camera['position'] + camera['roll_pitch_yaw']))}</pose>
      <link name="eye">
        <sensor name="camera" type="camera">
          <topic>/camera/image_raw</topic>
          <update_rate>$(arg camera_rate)</update_rate>
          <camera>
            <horizontal_fov>${camera['horizontal_fov']}</horizontal_fov>
            <image>
              <width>${camera_width}</width>
              <height>${camera_width * 3 // 4}</height>
              <format>R8G8B8</format>
              <!-- Smoothing would double the cost of a frame without a GPU. -->
              <anti_aliasing>1</anti_aliasing>
            </image>
            <clip><near>0.05</near><far>3</far></clip>
          </camera>
        </sensor>
      </link>
    </model>
  </world>
</sdf>
