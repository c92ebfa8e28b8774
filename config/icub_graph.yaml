# The nodes of the iCub's graph, in the form of sim_graph.yaml. icub.launch.py and the iCub demo both start these.
yarp_bridge:
  parameters: {config: $config}
linguistic_mapping:
  parameters: {model: $names, layout: $layouts}
inspector:
  parameters: {part: $working_part}
saliency:
  if: $sees
posture_som:
  if: $sees
hebbian_integration:
  if: $sees
  parameters: {model: $model, working_part: $working_part}
speech:
  if: $microphone
  parameters: {microphone: $microphone}
