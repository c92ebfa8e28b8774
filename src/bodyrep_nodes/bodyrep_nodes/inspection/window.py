"""`./run inspect`: the inspector in a window of its own. For a namespace, add --ros-args -r __ns:=/NAME."""

import argparse
import os
import sys
import threading

import rclpy
from PyQt5.QtCore import QTimer
from PyQt5.QtWidgets import QApplication
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from bodyrep_nodes.executables import StopRequest
from bodyrep_nodes.inspection.widget import Inspector


def main(stop: StopRequest) -> int:
    argparse.ArgumentParser(prog="./run inspect", description=__doc__).parse_args(remove_ros_args()[1:])
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print("error: The inspector needs a display. Over SSH, use ssh -X.", file=sys.stderr)
        return 1
    application = QApplication([])
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node, executor = rclpy.create_node(f"body_inspector_{os.getpid()}"), SingleThreadedExecutor()
    executor.add_node(node)
    inspector, spinning = Inspector(node), threading.Thread(target=executor.spin)
    watch = QTimer(interval=200, timeout=lambda: application.quit() if stop else None)
    try:
        spinning.start()
        watch.start()
        inspector.show()
        return application.exec_()
    finally:
        executor.shutdown()
        spinning.join()
        inspector.shut_down()
        rclpy.try_shutdown()
