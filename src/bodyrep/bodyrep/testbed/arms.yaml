# Makers' arms from the example-robot-data package. Each is scaled to the table of worlds/table.yaml.
# `tip` is the fingertips in the frame of `link`, in the maker's metres. `fingers` draws a gripper on a bare flange.
# `shoulder` cuts one arm out of a whole robot, and `mount` places it.
# `rest` and `variety` are as `hand_rest` and `variety` in worlds/table.yaml; `held` fixes the fingers, in radians or scaled metres.
ur5:
  urdf: ur_description/urdf/ur5_gripper.urdf
  scale: 0.55
  link: tool0
  tip: [0, 0, 0.15]
  fingers: true
  rest: [-0.2, -1.4, 1.6, -1.9, -1.57, 0.0]
  variety: [0.1, 0.15, 0.15, 0.35, 0.3, 0.6]
kinova:
  urdf: kinova_description/robots/kinova.urdf
  scale: 0.6
  link: j2s6s200_end_effector
  tip: [0.041, 0, 0]
  rest: [-1.57, 3.35, 1.3, 0.0, 4.0, 0.0]
  variety: [0.1, 0.15, 0.15, 0.3, 0.35, 0.6]
  held: {j2s6s200_joint_finger_1: 1.0, j2s6s200_joint_finger_2: 1.0}
panda:
  urdf: panda_description/urdf/panda.urdf
  scale: 0.55
  link: panda_hand_tcp
  tip: [0, 0, 0.009]
  rest: [0.0, 0.2, 0.0, -2.2, 0.0, 2.5, 0.8]
  variety: [0.15, 0.15, 0.2, 0.15, 0.3, 0.35, 0.6]
  held: {panda_finger_joint1: 0.007, panda_finger_joint2: 0.007}
so101:
  urdf: so_arm_description/urdf/so101.urdf
  scale: 1.1
  link: gripper_frame_link
  tip: [0, 0, 0.006]
  rest: [0.0, 0.0, 0.1, 0.9, 0.0]
  variety: [0.1, 0.15, 0.15, 0.35, 0.6]
z1:
  urdf: z1_description/urdf/z1.urdf
  scale: 0.75
  link: gripperStator
  tip: [0.148, 0, 0]
  rest: [0.0, 1.5, -1.0, 0.5, 0.0, 0.0]
  variety: [0.1, 0.15, 0.15, 0.35, 0.3, 0.6]
baxter:
  urdf: baxter_description/urdf/baxter.urdf
  scale: 0.45
  shoulder: left_s0
  mount: [-0.04, 0, 0.03]
  link: left_gripper_base_link
  tip: [0, 0, 0.133]
  rest: [0.0, -0.8, 0.0, 1.3, 0.0, 1.0, 0.0]
  variety: [0.15, 0.15, 0.2, 0.15, 0.3, 0.35, 0.6]
pr2:
  urdf: pr2_description/urdf/pr2.urdf
  scale: 0.5
  shoulder: l_shoulder_pan_joint
  mount: [-0.02, -0.094, 0.2]
  link: l_gripper_tool_frame
  tip: [0.012, 0, 0]
  rest: [0.2, -0.3, 2.6, -0.8, 0.4, -0.9, 0.0]
  variety: [0.15, 0.15, 0.2, 0.15, 0.3, 0.35, 0.6]
  held: {l_gripper_l_finger_joint: 0.1, l_gripper_r_finger_joint: 0.1}
