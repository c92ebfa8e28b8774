"""What an iCub's ports carry, and what that means. Nothing here imports YARP."""
