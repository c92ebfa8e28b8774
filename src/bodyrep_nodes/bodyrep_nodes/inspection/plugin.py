"""The inspector as an rqt plugin."""

from typing import Any

from rclpy.signals import uninstall_signal_handlers
from rqt_gui_py.plugin import Plugin

from bodyrep_nodes.inspection.widget import Inspector


class BodyInspector(Plugin):
    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.setObjectName("BodyInspector")
        # On Ctrl-C, rclpy's would end the context under rqt's spinner. rqt's own handler remains.
        uninstall_signal_handlers()
        self._widget = Inspector(context.node)
        context.add_widget(self._widget)

    def shutdown_plugin(self) -> None:
        self._widget.shut_down()
