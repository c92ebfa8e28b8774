# A UR5e under ur_robot_driver, with no tf_prefix. generic.yaml explains the keys.
camera: image_raw
joints: [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
frame: base_link

touch:
  source: wrench  # In freedrive, hold the arm behind the flange: the sensor takes a hand on the tool for a touch.
  topic: force_torque_sensor_broadcaster/wrench
  min_force: 4

probing:
  controller: scaled_joint_trajectory_controller
  window: 0.15
  max_speed: 0.1
