# ROS 2 Jazzy with ros_gz, RViz, rqt and YARP. Build it from the checkout: docker compose -f docker/compose.yaml build
FROM ros:jazzy-ros-base
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /workspace

# The manifests come first, so that a change to the code does not install everything again.
COPY src/bodyrep/package.xml src/bodyrep/src/bodyrep/
COPY src/bodyrep_bringup/package.xml src/bodyrep/src/bodyrep_bringup/
COPY src/bodyrep_msgs/package.xml src/bodyrep/src/bodyrep_msgs/
COPY src/bodyrep_nodes/package.xml src/bodyrep/src/bodyrep_nodes/
RUN apt-get update && rosdep update --rosdistro jazzy \
    && rosdep install --from-paths src --ignore-src -y \
    && apt-get install -y --no-install-recommends libportaudio2 python3-pip \
    && rm -rf /var/lib/apt/lists/*
# These have no Ubuntu package. Naming Ubuntu's NumPy keeps pip from replacing it.
RUN pip install --no-cache-dir --break-system-packages \
    numpy==1.26.4 rosbags==0.11.11 pocketsphinx==5.1.1 sounddevice==0.5.6

# YARP has none either. It comes from conda-forge, built for ROS's own Python.
COPY docker/install_yarp.sh /tmp/
RUN bash /tmp/install_yarp.sh /opt/yarp
ENV PYTHONPATH=/opt/yarp/bindings PATH=$PATH:/opt/yarp/tools

COPY . src/bodyrep
RUN source /opt/ros/jazzy/setup.bash && colcon build
ENTRYPOINT ["bash", "-c", "source /workspace/install/setup.bash && exec \"$@\"", "bash"]
CMD ["ros2", "launch", "bodyrep_bringup", "sim.launch.py", "gui:=false"]
