"""Learn from a bag, and list where the hand was all through it: python examples/bag.py BAG > hand.csv

The bag needs one camera, /joint_states and one source of touch. Any further arguments go to `bodyrep learn`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

import bodyrep

if len(sys.argv) < 2:
    sys.exit(__doc__)
with tempfile.TemporaryDirectory() as out:
    if status := subprocess.call(["bodyrep", "learn", *sys.argv[1:], "--out", out], stdout=sys.stderr):
        sys.exit(status)
    model = bodyrep.BodyModel.load(Path(out, "model.npz"))

print("seconds,u,v,radius")
joints: dict[str, float] = {}
with AnyReader([Path(sys.argv[1])], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as bag:
    for connection, nanoseconds, raw in bag.messages(bag.topics["/joint_states"].connections):
        state: Any = bag.deserialize(raw, connection.msgtype)
        joints |= dict(zip(state.name, state.position, strict=False))
        try:
            field = model.field(joints)
        except bodyrep.BodyrepError:  # Some joint has not been heard of yet.
            continue
        if field:
            print(
                f"{(nanoseconds - bag.start_time) / 1e9:.3f},{field.peak[0]:.1f},{field.peak[1]:.1f},{field.radius:.1f}"
            )
