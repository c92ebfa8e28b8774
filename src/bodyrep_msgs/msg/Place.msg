# Where a named part is, on the skin and in the image. The header is that of the frame that `fields` belong to.
std_msgs/Header header
string name
bool known          # false for a name that has not been learned
float64 confidence  # the mean, over the taxels below, of the probability that the name covers them
Contact[] skin      # its taxels, patch by patch, with that probability for a pressure
Field[] fields      # one for each patch that the name mostly covers, if that is in view and has been learned
