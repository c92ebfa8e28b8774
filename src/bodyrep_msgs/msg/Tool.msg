# The tool in use at the moment of one camera frame, in its pixels. The header is the frame's.
std_msgs/Header header
bool in_use    # when false, the values below mean nothing
float64 grip_u # where the bare fingertips are
float64 grip_v
float64 tip_u  # the field's peak
float64 tip_v
