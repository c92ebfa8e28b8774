# What vision makes of one camera frame. The header is the frame's.
std_msgs/Header header
uint32 width                # of the frame, in pixels
uint32 height
uint8 attended_cell         # of the 10x10 attention grid, row by row
sensor_msgs/Image salience  # 32FC1 in [0, 1], covering the frame
sensor_msgs/Image reduced   # rgb8, covering the frame
