# Sets up arm.launch.py. Copy it, edit it, and give it as config:=FILE. Every key may be left out; see docs/settings.md.
# Names without a leading / follow the launch argument `namespace`.
camera: image_raw  # raw or compressed
joint_states: joint_states
joints: []  # The arm's, without fingers and wheels. Empty takes all that move.
frame: base_link  # RViz's fixed frame

touch:
  source: key  # Run `ros2 run bodyrep_nodes key_press`, or use the inspector's Touch button. Or one of:
  # source: switch, with topic: a std_msgs/Bool
  # source: wrench, with topic: a geometry_msgs/WrenchStamped
  # source: effort
  # source: gripper, with gripper_joint, gripper_open and gripper_closed

# Only with probe:=true. It needs `joints` and a switch, wrench or effort, and knows of no obstacle.
probing:
  controller: joint_trajectory_controller
  window: 0.2  # radians each way from where the arm stands
  max_speed: 0.2  # radians a second
