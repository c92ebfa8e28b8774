# The latest position of every joint heard so far.
std_msgs/Header header
string[] names
float64[] positions      # as the robot reports them: radians or metres
int32 winner             # the nearest unit of the posture map; -1 before there is a map
uint32 codebook_version  # the codebook that `winner` refers to
