<?xml version="1.0"?>
<package format="3">
  <name>bodyrep_bringup</name>
  <version>0.2.1</version>
  <description>Launch files, worlds, robot descriptions and configuration for bodyrep.</description>
  <maintainer email="maintainers@bodyrep.invalid">bodyrep maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <exec_depend>bodyrep</exec_depend>
  <exec_depend>bodyrep_nodes</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rmw_fastrtps_cpp</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>ros_gz_bridge</exec_depend>
  <exec_depend>ros_gz_sim</exec_depend>
  <exec_depend>rqt_image_view</exec_depend>
  <exec_depend>rviz2</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
