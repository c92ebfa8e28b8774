# What a new touch is called, from what was learned before it. The header is the contact's.
std_msgs/Header header
string patch
string name         # the most specific; empty for "I don't know"
float64 confidence  # the probability that the name is right
