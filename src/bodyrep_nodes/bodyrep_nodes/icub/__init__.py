"""What the YARP bridge, the stand-in iCub, their launch file and their demo share."""
