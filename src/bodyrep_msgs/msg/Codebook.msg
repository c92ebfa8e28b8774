# The prototypes of the square posture map. Latched.
std_msgs/Header header
uint32 version        # counts up from 1 while the posture_som node lives
string[] names        # the joints that have moved
float64[] prototypes  # unit by unit, one value for each name
