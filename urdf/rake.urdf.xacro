<?xml version="1.0"?>
<!-- A rake. Its origin lies in the arm's `grip` frame while it is held. -->
<robot name="rake" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="shapes.xacro"/>
  <xacro:property name="length" value="0.17"/>

  <link name="rake">
    <xacro:mass kg="0.015" x="0.10"/>
    <!-- The head comes first, because only it reports contact. The shaft rests on the rack, clear of the hand. -->
    <xacro:solid_box xyz="${length - 0.004} 0 -0.006" size="0.008 0.056 0.02"/>
    <xacro:solid_box xyz="0.10 0 0" size="0.07 0.02 0.01"/>
    <xacro:rod paint="handle" radius="0.005" start="-0.02" end="${length - 0.004}"/>
    <xacro:rod paint="steel" radius="0.0062" start="${length - 0.025}" end="${length - 0.004}"/>
    <xacro:shape paint="steel" xyz="${length - 0.004} 0 0"><box size="0.008 0.056 0.008"/></xacro:shape>
    <xacro:macro name="tines" params="y">
      <xacro:shape paint="steel" xyz="${length - 0.003} ${y} -0.009">
        <cylinder radius="0.0022" length="0.014"/>
      </xacro:shape>
      <xacro:if value="${y &lt; 0.02}"><xacro:tines y="${y + 0.0125}"/></xacro:if>
    </xacro:macro>
    <xacro:tines y="-0.025"/>
  </link>
  <xacro:landmark name="rake_tip" parent="rake" xyz="${length} 0 -0.016"/>
  <xacro:feels_contact link="rake"/>
</robot>
