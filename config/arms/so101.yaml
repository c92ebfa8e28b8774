# An SO-101, with the joint names of its maker's URDF. generic.yaml explains the keys.
camera: image_raw
joints: [shoulder_pan, shoulder_lift, elbow_flex, wrist_flex, wrist_roll]
frame: base_link

touch:
  source: key  # Its driver reports no effort. For a button on the jaw, replace this line by:
  # source: switch
  # topic: button

# It needs the button.
probing:
  controller: arm_controller
  window: 0.3
  max_speed: 0.3
