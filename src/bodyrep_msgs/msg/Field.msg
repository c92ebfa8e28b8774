# Where a part of the body appears in the image. Pixel (0, 0) is the centre of the top left pixel.
string part
bool known          # when false, the values below mean nothing
float64 u           # the peak
float64 v
float64 radius      # around the peak; holds the true point 9 times in 10
uint32 width        # of the frames learned from
uint32 height
float32[] cells     # the published model's 10x10 field, row by row; empty for a Gaussian field
