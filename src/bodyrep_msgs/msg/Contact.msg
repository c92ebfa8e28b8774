# What one patch of the body feels. A message without taxels is a release.
std_msgs/Header header
string patch
uint32[] taxels      # a switch is taxel 0
float32[] pressures  # one for each taxel; a switch gives 1
