# Something that the default learner has noticed. The header is that of the frame in which it became sure.
string TOOL_TAKEN=tool_taken
string TOOL_DROPPED=tool_dropped
string TOOL_EXCHANGED=tool_exchanged
string CAMERA_MOVED=camera_moved

std_msgs/Header header
string kind
