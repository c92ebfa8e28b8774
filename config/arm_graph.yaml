# The nodes for a physical arm, in the form of sim_graph.yaml. `touch` and `arm_prober` also get the file's tables.
saliency:
  parameters: {stamps: $stamps}
  remappings: {image: $camera}
posture_som:
  parameters: {joints: $joints, stamps: $stamps}
  remappings: {joint_states: $joint_states}
touch:
  parameters: {joints: $joints, stamps: $stamps}
  remappings: {switch: $switch, wrench: $wrench, joint_states: $felt_joints}
hebbian_integration:
  parameters:
    {model: $model, method: $method, working_part: $patch, camera_delay: $camera_delay, find_delay: $find_delay}
inspector:
  parameters: {part: $patch, stamps: $stamps, layout: $layout, frames: $frames, frame: $frame}
  remappings: {image: $camera}
linguistic_mapping:
  if: $naming
  parameters: {model: $names, layout: $layout}
speech:
  if: $microphone
  parameters: {microphone: $microphone}
arm_prober:
  if: $probe
  restart: false  # A restart would move the arm again, unasked.
  parameters: {enabled: true}
  remappings: {joint_states: $joint_states, robot_description: $robot_description}
