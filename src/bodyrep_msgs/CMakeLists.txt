cmake_minimum_required(VERSION 3.20)
project(bodyrep_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/Attention.msg
  msg/Codebook.msg
  msg/Contact.msg
  msg/Estimate.msg
  msg/Event.msg
  msg/Field.msg
  msg/Percept.msg
  msg/Place.msg
  msg/Posture.msg
  msg/Skin.msg
  msg/Tool.msg
  msg/TouchName.msg
  msg/Utterance.msg
  srv/ModelFile.srv
  srv/Query.srv
  srv/Recall.srv
  srv/Where.srv
  DEPENDENCIES sensor_msgs std_msgs)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
