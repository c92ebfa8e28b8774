"""The entry points. Each takes over the stop signals before the slow imports, so that no signal finds it unready."""

import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GAVE_UP = 2
"""The exit status of a node that a restart would not help. It has printed the cause."""


class StopRequest:
    """A flag, not an exception: no callback is cut off halfway, so what is saved at the end is whole."""

    def __init__(self) -> None:
        self.signal = 0
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
                signal.signal(number, self._note)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def _note(self, number: int, _frame: object) -> None:
        self.signal = number

    def __bool__(self) -> bool:
        return bool(self.signal)


def _entry_point(module: str) -> Callable[[], int]:
    def start() -> int:
        stop = StopRequest()
        # The graph is already one process for each stage; thread pools would only compete with them.
        for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
            os.environ.setdefault(pool, "1")
        try:
            return import_module(f"bodyrep_nodes.{module}").main(stop)
        except ImportError as error:  # Starting it again and again would not help.
            print(f"error: {module} cannot run on {sys.executable}: {error}", file=sys.stderr)
            return GAVE_UP
        finally:
            for number in STOP_SIGNALS:  # Python drops its handlers while it exits.
                signal.signal(number, signal.SIG_IGN)

    return start


saliency = _entry_point("saliency")
posture_som = _entry_point("posture_som")
touch = _entry_point("touch")
hebbian_integration = _entry_point("hebbian_integration")
inspector = _entry_point("inspector")
linguistic_mapping = _entry_point("linguistic_mapping")
speech = _entry_point("speech")
skin_contact_generator = _entry_point("skin_contact_generator")
teacher = _entry_point("teacher")
prober = _entry_point("prober")
arm_prober = _entry_point("arm_prober")
key_press = _entry_point("key_press")
inspect = _entry_point("inspection.window")
table_scene = _entry_point("table_scene")
gz_bridge = _entry_point("simulation.gz_bridge")
demo = _entry_point("demo.main")
yarp_bridge = _entry_point("yarp_bridge")
stand_in_icub = _entry_point("stand_in_icub")
icub_demo = _entry_point("icub.demo")
