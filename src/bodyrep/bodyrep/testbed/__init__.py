"""A fast test bed in MuJoCo: several arms in randomised scenes. It needs the `sim` extra."""

import os
import sys

if sys.platform == "linux":
    os.environ.setdefault("MUJOCO_GL", "egl")  # It needs no display, and MuJoCo reads this on import.
