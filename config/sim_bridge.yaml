# Gazebo <-> ROS topics, in ros_gz_bridge's format. The self-contained demo's gz_bridge reads it too.
- {ros_topic_name: /clock, gz_topic_name: /clock, direction: GZ_TO_ROS,
   ros_type_name: rosgraph_msgs/msg/Clock, gz_type_name: gz.msgs.Clock}
- {ros_topic_name: camera/image_raw, gz_topic_name: /camera/image_raw, direction: GZ_TO_ROS,
   ros_type_name: sensor_msgs/msg/Image, gz_type_name: gz.msgs.Image, publisher_queue: 100}
- {ros_topic_name: camera/camera_info, gz_topic_name: /camera/camera_info, direction: GZ_TO_ROS,
   ros_type_name: sensor_msgs/msg/CameraInfo, gz_type_name: gz.msgs.CameraInfo}
- {ros_topic_name: joint_states, gz_topic_name: /arm/joint_states, direction: GZ_TO_ROS,
   ros_type_name: sensor_msgs/msg/JointState, gz_type_name: gz.msgs.Model, publisher_queue: 100}
- {ros_topic_name: sim/hand_pressed, gz_topic_name: /hand/pressed, direction: GZ_TO_ROS,
   ros_type_name: std_msgs/msg/Bool, gz_type_name: gz.msgs.Boolean}
- {ros_topic_name: sim/rake/state, gz_topic_name: /rake/state, direction: GZ_TO_ROS,
   ros_type_name: std_msgs/msg/String, gz_type_name: gz.msgs.StringMsg}
- {ros_topic_name: sim/rake/attach, gz_topic_name: /rake/attach, direction: ROS_TO_GZ,
   ros_type_name: std_msgs/msg/Empty, gz_type_name: gz.msgs.Empty}
- {ros_topic_name: sim/rake/detach, gz_topic_name: /rake/detach, direction: ROS_TO_GZ,
   ros_type_name: std_msgs/msg/Empty, gz_type_name: gz.msgs.Empty}
- {ros_topic_name: sim/joint_trajectory, gz_topic_name: /arm/joint_trajectory, direction: ROS_TO_GZ,
   ros_type_name: trajectory_msgs/msg/JointTrajectory, gz_type_name: gz.msgs.JointTrajectory}
- {ros_topic_name: sim/target/x, gz_topic_name: /target/x, direction: ROS_TO_GZ,
   ros_type_name: std_msgs/msg/Float64, gz_type_name: gz.msgs.Double}
- {ros_topic_name: sim/target/y, gz_topic_name: /target/y, direction: ROS_TO_GZ,
   ros_type_name: std_msgs/msg/Float64, gz_type_name: gz.msgs.Double}
- {ros_topic_name: sim/taxel, gz_topic_name: /skin/taxel, direction: GZ_TO_ROS,
   ros_type_name: std_msgs/msg/String, gz_type_name: gz.msgs.StringMsg, publisher_queue: 100}
- {ros_topic_name: sim/teacher/joint_trajectory, gz_topic_name: /teacher/joint_trajectory, direction: ROS_TO_GZ,
   ros_type_name: trajectory_msgs/msg/JointTrajectory, gz_type_name: gz.msgs.JointTrajectory}
- {ros_topic_name: sim/wrench, gz_topic_name: /wrist/wrench, direction: GZ_TO_ROS,
   ros_type_name: geometry_msgs/msg/WrenchStamped, gz_type_name: gz.msgs.Wrench, publisher_queue: 100}
