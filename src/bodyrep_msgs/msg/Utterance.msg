# One thing that was said. The header's stamp is a moment in its last word.
std_msgs/Header header
string[] texts         # what it may have been, the likeliest first
float32[] confidences  # one for each text, summing to at most 1; empty if there is one text and no doubt
