# The nodes of the simulated graph. sim.launch.py and the demo both start exactly these.
# A parameter written $name takes the value of the simulation setting `name`, or one that follows from those.
# A node with `if` is started only if that value is true.
# Gazebo's stamps are exact, and a busy machine should delay its frames rather than drop them.
saliency:
  parameters: {seed: $seed, channels: $channels, max_lag: 10}
  remappings: {image: camera/image_raw}
posture_som: {}
touch:
  # Gazebo reports each step in contact, and never a release.
  parameters: {use_sim_time: true, release_after: 0.1}
  remappings: {switch: sim/hand_pressed, taxel: sim/taxel}
hebbian_integration:
  parameters: {method: $method, model: $model, working_touches: $touches, ignore: $ignore, frozen: $light_point,
               find_delay: false, max_lag: 10}
inspector:
  parameters: {layout: $layout, frames: [upper_arm=upper_arm, forearm=forearm, back_of_hand=hand]}
  remappings: {image: camera/image_raw}
prober:
  parameters: {enabled: true, seed: $seed, tapping: $tapping}
  # rqt_image_view publishes clicks beside the picture's topic.
  remappings: {recall: hebbian_integration/recall, click: inspector/field_mouse_left}
table_scene:
  parameters: {seed: $seed, tool: $tool, light_point: $light_point, render_patience: $render_patience}
linguistic_mapping:
  if: $naming
  parameters: {model: $names, layout: $layout}
teacher:
  if: $teaching
  parameters: {seed: $seed, lesson_after: $lesson_after, lesson_touches: $lesson_touches}
speech:
  if: $microphone
  parameters: {microphone: $microphone}
