# Sets up the YARP bridge. Copy it, edit it, and give it to icub.launch.py as config:=FILE. Every key may be left out.
robot: icub  # icubSim in simulation
joints: [head, torso, right_arm]
camera: left  # left, right or none
working_part: right_hand

# Where each patch's touch comes from: events (the skinManager's contacts), compensated or raw.
# The skinManager drops a fingertip's contact when the same hand has another, so for fingers use compensated.
skin:
  left_hand: events
  left_forearm: events
  left_upper_arm: events
  right_hand: events
  right_forearm: events
  right_upper_arm: events
  torso: events

# Optional position files, relative to this file. `all` takes a table of several patches, or `paper`.
layouts:
  # right_forearm: positions/right_forearm_V2.txt

# Taxels to ignore, by their index in the port.
masked:
  # torso: [61, 62]

# Ports that are not where an iCub usually has them; `none` does without one.
ports:
  text: /speechRecognizer/recog/continuous:o  # or /speechTranscription_nws/text:o
  speech: /iSpeak
  # skin_events: /skinManager/skin_events:o
  # camera: /icub/camcalib/left/out
  # right_hand_skin: /icub/skin/right_hand_comp
  # right_arm_joints: /icub/right_arm/state:o
