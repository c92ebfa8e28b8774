# Every taxel that is in the layout or has been pressed, and what it is called. Latched.
std_msgs/Header header
string[] patches  # one for each taxel
uint32[] taxels
string[] names    # the most specific; empty where none is known
