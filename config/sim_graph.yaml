# The nodes of the simulated graph. sim.launch.py and the demo both start exactly these.
# A parameter written $name takes the value of the simulation setting `name`.
saliency:
  parameters: {seed: $seed}
  remappings: {image: camera/image_raw}
posture_som: {}
touch:
  # Gazebo reports each step in contact, and never a release.
  parameters: {use_sim_time: true, release_after: 0.1}
  remappings: {switch: sim/hand_pressed}
hebbian_integration:
  parameters: {method: $method, model: $model, freeze_after: $touches}
inspector:
  remappings: {image: camera/image_raw}
prober:
  parameters: {enabled: true, seed: $seed}
table_scene:
  parameters: {seed: $seed, tool: $tool, render_patience: $render_patience}
