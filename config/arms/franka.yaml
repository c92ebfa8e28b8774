# A Franka Research 3 under franka_ros2. For a Panda, write panda for fr3. generic.yaml explains the keys.
camera: image_raw
joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
frame: fr3_link0

touch:
  source: wrench
  topic: franka_robot_state_broadcaster/external_wrench_in_stiffness_frame
  min_force: 4
  # That wrench is worked out from the joints, so it feels a guiding hand too. To guide, replace those lines by:
  # source: gripper
  # gripper_joint: fr3_finger_joint1
  # gripper_open: 0.04
  # gripper_closed: 0

probing:
  controller: fr3_arm_controller
  window: 0.15
  max_speed: 0.1
