"""The default learner: the working end is the far end of whatever moves with the joints."""
