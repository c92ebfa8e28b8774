"""ROS bags: what one holds, and learning from it. Only this needs rosbags."""
