# From the checkout: docker compose -f docker/compose.yaml up simulation    (or arm, or icub)
name: bodyrep

x-common: &common
  image: bodyrep:jazzy
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  stop_signal: SIGINT  # As Ctrl-C, on which the nodes save.
  stop_grace_period: 30s
  environment:
    DISPLAY: ${DISPLAY:-}
    ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    YARP_CONFIG_HOME: /yarp
  volumes:
    - models:/root/.ros/bodyrep
    - ${CONFIGS:-../config}:/configs:ro
    - ${YARP_CONFIG_HOME:-~/.config/yarp}:/yarp:ro
    - /tmp/.X11-unix:/tmp/.X11-unix:ro

# A robot's drivers are found on the host's network, and its frames pass through the host's shared memory.
x-robot: &robot
  <<: *common
  network_mode: host
  ipc: host

# Each has a profile, so that a plain `up` starts none.
services:
  simulation:
    <<: *common
    profiles: [simulation]
    network_mode: none
    shm_size: 512m
    command: ros2 launch bodyrep_bringup sim.launch.py ${ARGUMENTS:-}
  arm:
    <<: *robot
    profiles: [arm]
    command: ros2 launch bodyrep_bringup arm.launch.py ${ARGUMENTS:-config:=generic}
  icub:
    <<: *robot
    profiles: [icub]
    command: ros2 launch bodyrep_bringup icub.launch.py ${ARGUMENTS:-}

volumes:
  models:
