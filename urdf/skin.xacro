<?xml version="1.0"?>
<!-- Skin for Gazebo. Each taxel is a collision with a sensor, and says "patch number" on /skin/taxel while pressed. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="skin" default="false"/>
  <xacro:property name="has_skin" value="$(arg skin)"/>
  <xacro:property name="taxels" value="${scene['skin'] if has_skin else []}"/>
  <xacro:property name="taxel_links" value="${[each['link'] for each in taxels]}"/>

  <!-- Inside a link, after its other collisions. -->
  <xacro:macro name="taxel_shapes" params="link n:=0">
    <xacro:if value="${n &lt; len(taxels)}">
      <xacro:if value="${taxel_links[n] == link}">
        <collision>
          <origin xyz="${' '.join(map(str, taxels[n]['at']))}" rpy="0 ${pi / 2} 0"/>
          <geometry><cylinder radius="${taxels[n]['radius']}" length="${taxels[n]['length']}"/></geometry>
        </collision>
      </xacro:if>
      <xacro:taxel_shapes link="${link}" n="${n + 1}"/>
    </xacro:if>
  </xacro:macro>

  <!-- Gazebo names a link's further collisions <link>_collision_1 and so on. The hand has one before its skin. -->
  <xacro:macro name="taxel_sensors" params="n:=0">
    <xacro:if value="${n &lt; len(taxels)}">
      <xacro:property name="link" value="${taxel_links[n]}"/>
      <xacro:property name="number" value="${taxel_links[:n].count(link)}"/>
      <xacro:property name="index" value="${number + (link == 'hand')}"/>
      <gazebo reference="${link}">
        <sensor name="taxel_${n}" type="contact">
          <contact>
            <collision>${link}_collision${'_' + str(index) if index else ''}</collision>
            <topic>/skin/contacts_${n}</topic>
          </contact>
        </sensor>
        <!-- The table and the target have the mask 1, so that skin does not change how the arm taps. -->
        <xacro:if value="${link != 'hand' and number == 0}">
          <collision><surface><contact><collide_bitmask>2</collide_bitmask></contact></surface></collision>
        </xacro:if>
      </gazebo>
      <gazebo>
        <plugin filename="gz-sim-triggered-publisher-system" name="gz::sim::systems::TriggeredPublisher">
          <input type="gz.msgs.Contacts" topic="/skin/contacts_${n}"/>
          <output type="gz.msgs.StringMsg" topic="/skin/taxel">data: "${taxels[n]['patch']} ${number}"</output>
        </plugin>
      </gazebo>
      <xacro:taxel_sensors n="${n + 1}"/>
    </xacro:if>
  </xacro:macro>
</robot>
