"""Times bodyrep beside its baselines, on one thread. docs/performance.md explains each line."""

import argparse
import os
import sys
from pathlib import Path

for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ[pool] = "1"
os.environ["LP_NUM_THREADS"] = "0"
sys.path.append(str(Path(__file__).parents[1] / "tests"))  # For its recorder and its loaded arm.

import graph_timing  # noqa: E402
import library_timing  # noqa: E402
import naming_timing  # noqa: E402
import recordings  # noqa: E402
import soak  # noqa: E402
import yarp_timing  # noqa: E402

BENCHMARKS = {
    "saliency": library_timing.saliency,
    "posture-map": library_timing.posture_map,
    "model": library_timing.model,
    "graph": graph_timing.graph,
    "watched": graph_timing.watched,
    "overload": graph_timing.overload,
    "naming": naming_timing.naming,
    "naming-graph": naming_timing.naming_graph,
    "speech": naming_timing.speech,
    "commands": recordings.commands,
    "logs": recordings.logs,
    "touch": recordings.touch,
    "long-bag": recordings.long_bag,
    "soak": soak.soak,
    "long-run": library_timing.long_run,
    "yarp-restarts": yarp_timing.restarts,
    "yarp-load": yarp_timing.load,
}
SLOW = ("long-bag", "soak", "long-run", "yarp-load")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(BENCHMARKS)}; by default all but {', '.join(SLOW)}")
    names = parser.parse_args().names or [name for name in BENCHMARKS if name not in SLOW]
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    for name in names:
        for line in BENCHMARKS[name]():
            print(line, flush=True)
