<?xml version="1.0"?>
<!-- A rake. Its origin lies in the arm's `grip` frame while it is held. -->
<robot name="rake" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="shapes.xacro"/>
  <xacro:property name="length" value="0.16"/>

  <link name="rake">
    <xacro:mass kg="0.015" x="0.10"/>
    <!-- The head comes first, because only it reports contact. The shaft rests on the rack, clear of the hand. -->
    <xacro:solid_box xyz="${length + 0.003} 0 -0.003" size="0.018 0.048 0.014"/>
    <xacro:solid_box xyz="0.10 0 0" size="0.07 0.02 0.01"/>
    <xacro:rod paint="handle" radius="0.005" start="-0.02" end="${length - 0.004}"/>
    <xacro:rod paint="steel" radius="0.0062" start="${length - 0.025}" end="${length - 0.004}"/>
    <xacro:shape paint="steel" xyz="${length - 0.002} 0 0"><box size="0.008 0.048 0.008"/></xacro:shape>
    <xacro:macro name="tines" params="y">
      <xacro:shape paint="steel" xyz="${length + 0.006} ${y} -0.005" rpy="0 ${pi / 2 + 0.695} 0">
        <cylinder radius="0.0024" length="0.0156"/>
      </xacro:shape>
      <xacro:if value="${y &lt; 0.02}"><xacro:tines y="${y + 0.0107}"/></xacro:if>
    </xacro:macro>
    <xacro:tines y="-0.0214"/>
  </link>
  <!-- The end of the middle tine. -->
  <xacro:landmark name="rake_tip" parent="rake" xyz="${length + 0.012} 0 -0.010"/>
  <xacro:feels_contact link="rake"/>
</robot>
