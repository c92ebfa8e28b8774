# The numbers of the table scene, in metres and radians. The robot stands at the origin and faces +x.
# The world, the robot description, the prober and the scoring all read this file.
table:
  height: 0.20
  width: 0.50
  depth: 0.42
  near_edge: 0.11
  colour: [0.82, 0.70, 0.53]

camera:
  position: [0.07, 0.0, 0.58]
  roll_pitch_yaw: [0.0, 1.05, 0.0]
  horizontal_fov: 1.15

target:
  radius: 0.013
  height: 0.022
  colour: [0.06, 0.06, 0.06]
  # Where it may land: [[x from, x to], [y from, y to]]. The rake reaches farther.
  hand_region: [[0.22, 0.34], [-0.11, 0.13]]
  tool_region: [[0.32, 0.45], [-0.14, 0.14]]
  # Two more stand here in case 5, clear of the hand.
  fixed: [[0.42, -0.13], [0.17, -0.15]]

# In the dark, it sweeps the camera's view at this height, above the arm.
light_point:
  height: 0.40
  radius: 0.004

arm:
  shoulder: [0.0, 0.125, 0.37]
  # Each reach starts its search for a posture here, give or take `variety`.
  hand_rest: [-1.15, 0.35, -1.1, 0.45, 0.1]
  tool_rest: [-1.15, 0.45, -1.0, 0.35, 0.1]
  variety: [0.1, 0.1, 0.1, 0.25, 0.25]
  # With every joint at zero the hand lies on the rake's rack; this posture hovers above it.
  above_rack: [0.0, -0.15, 0.0, 0.0, 0.0]
  # The way between rack and table leads through this posture, high over the table.
  above_table: [-0.9, 0.1, -1.3, 0.4, 0.1]

# Each taxel is a cylinder along its link's x axis, at (x, y, z). A teacher presses it up to `swing` from the top.
skin:
  - {patch: upper_arm, link: upper_arm, part: upper arm, at: [0.055, 0, 0], radius: 0.024, length: 0.03, swing: 0.5}
  - {patch: upper_arm, link: upper_arm, part: upper arm, at: [0.085, 0, 0], radius: 0.024, length: 0.03, swing: 0.5}
  - {patch: upper_arm, link: upper_arm, part: upper arm, at: [0.115, 0, 0], radius: 0.024, length: 0.03, swing: 0.5}
  - {patch: upper_arm, link: upper_arm, part: upper arm, at: [0.145, 0, 0], radius: 0.024, length: 0.03, swing: 0.5}
  - {patch: forearm, link: forearm, part: forearm, at: [0.042, 0, 0], radius: 0.021, length: 0.022, swing: 0.5}
  - {patch: forearm, link: forearm, part: forearm, at: [0.064, 0, 0], radius: 0.021, length: 0.022, swing: 0.5}
  - {patch: forearm, link: forearm, part: forearm, at: [0.086, 0, 0], radius: 0.021, length: 0.022, swing: 0.5}
  - {patch: forearm, link: forearm, part: forearm, at: [0.108, 0, 0], radius: 0.021, length: 0.022, swing: 0.5}
  - {patch: back_of_hand, link: hand, part: hand, at: [0.028, -0.01, 0.005], radius: 0.005, length: 0.014, swing: 0}
  - {patch: back_of_hand, link: hand, part: hand, at: [0.028, 0.01, 0.005], radius: 0.005, length: 0.014, swing: 0}
  - {patch: back_of_hand, link: hand, part: hand, at: [0.042, -0.01, 0.005], radius: 0.005, length: 0.014, swing: 0}
  - {patch: back_of_hand, link: hand, part: hand, at: [0.042, 0.01, 0.005], radius: 0.005, length: 0.014, swing: 0}

# For scoring, each link with skin as a cylinder along its x axis: [from, to, radius].
limbs: {upper_arm: [0, 0.19, 0.024], forearm: [0, 0.123, 0.021], hand: [0.012, 0.075, 0.018]}

teacher:
  # Where the fingertip waits, out of the camera's view.
  parked: [0.70, -0.15, 0.66]
  fingertip_radius: 0.007
  # Besides postures over the table, the arm is posed between these, in which the camera sees its upper arm.
  showing: [[-2.15, 0.0, -1.2, 0.1, -0.1], [-1.45, 0.6, -0.2, 0.7, 0.6]]
