# The bimodal neuron: what catches the eye in one camera frame, and how close it is to the body.
std_msgs/Header header  # the frame's
bool known              # false without a field, or when nothing but the arm stands out
float64 u               # the attended thing, in pixels
float64 v
float64 distance        # in pixels, from the hand or from any part of a tool in use
float64 response        # from 1 on the body to 0 far from it
