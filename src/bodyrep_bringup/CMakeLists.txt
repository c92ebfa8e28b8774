cmake_minimum_required(VERSION 3.20)
project(bodyrep_bringup NONE)

find_package(ament_cmake REQUIRED)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
install(DIRECTORY "${root}/config" "${root}/launch" "${root}/urdf" "${root}/worlds"
  DESTINATION share/${PROJECT_NAME})

ament_package()
