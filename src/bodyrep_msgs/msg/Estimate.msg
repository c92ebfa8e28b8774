# One part's field at the moment of one camera frame. The header is the frame's.
std_msgs/Header header
Field field
uint32 touches  # how many touches on this part the model has learned from
