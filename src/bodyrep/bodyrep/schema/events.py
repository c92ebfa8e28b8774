"""What the default learner can notice about the body."""

from enum import StrEnum


class Event(StrEnum):
    TOOL_TAKEN = "tool_taken"
    TOOL_DROPPED = "tool_dropped"
    TOOL_EXCHANGED = "tool_exchanged"
    CAMERA_MOVED = "camera_moved"
