"""The base of every node."""

import dataclasses
import difflib
import math
import sys
import time
from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from rclpy.signals import SignalHandlerOptions
from rclpy.timer import Timer
from std_msgs.msg import Header

from bodyrep.declarations import Settings
from bodyrep.errors import BodyrepError, SettingError
from bodyrep_nodes.executables import GAVE_UP, StopRequest
from bodyrep_nodes.support.inputs import Input, Options
from bodyrep_nodes.support.stamps import stamp_from_ros, stamp_to_ros

S = TypeVar("S", bound=Settings)

STEADY = Clock(clock_type=ClockType.STEADY_TIME)
HEALTH_PERIOD = 0.5  # [s]
COMPLAINT_LASTS = 10.0  # [s]
REMINDER = 300.0  # [s] before the same trouble is logged again
MISTYPED = 0.8
START_UP_GRACE = 15.0  # [s] Until then, missing inputs are in the diagnostics but not in the log.


class BodyrepNode(Node, Generic[S]):
    """Declares its settings as parameters, survives bad messages, and reports its health on /diagnostics."""

    changeable: ClassVar[tuple[str, ...]] = ()
    """The settings that may be set while the node runs."""

    def __init__(self, name: str, kind: type[S]) -> None:
        super().__init__(name)
        self.settings = kind(**{name: self._declare(name, kind) for name in kind.declarations()})
        self._refuse_mistyped_parameters()
        self.add_on_set_parameters_callback(self._on_parameters)
        self.inputs: list[Input] = []
        self.started = time.monotonic()
        self.bad_messages = 0
        self._handling: Input | None = None
        self._trouble, self._logged = "", ("", -math.inf)
        self._complaint, self._complained = "", -COMPLAINT_LASTS
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(HEALTH_PERIOD, self._report_health)

    @classmethod
    def main(cls, stop: StopRequest) -> int:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        try:
            node, executor = cls(), SingleThreadedExecutor()  # type: ignore[call-arg]
            executor.add_node(node)
            try:
                while not stop:
                    executor.spin_once()  # The health timer wakes it.
            finally:
                node.finish()
                node.destroy_node()
        except BodyrepError as error:
            print(f"error: {error}", file=sys.stderr)
            return GAVE_UP
        finally:
            rclpy.try_shutdown()
        return 0

    def finish(self) -> None:
        """Runs last, however the node ends."""

    def reconfigure(self, settings: S) -> None:
        """Adopt changed settings, or raise `BodyrepError` to refuse them."""
        self.settings = settings

    def concern(self) -> str:
        """Why the node is not doing its job, if it knows of a reason."""
        return ""

    def alarm(self) -> str:
        """Likewise, but it goes before any trouble with an input."""
        return ""

    def facts(self) -> dict[str, object]:
        return {}

    def every(self, seconds: float, action: Callable[[], None]) -> Timer:
        """On the steady clock, which runs even when simulated time does not."""
        return self.create_timer(seconds, action, clock=STEADY)

    def create_publisher(self, *arguments: Any, **options: Any) -> Publisher:
        """Without rclpy's event handlers, each of which slows every turn of the executor."""
        silent = PublisherEventCallbacks(use_default_callbacks=False)
        return super().create_publisher(*arguments, **{"event_callbacks": silent, **options})

    def listen(self, kind: type, topic: str, handle: Callable[[Any], None], **options: Any) -> Input:
        def receive(message: Any) -> None:
            self._handling = source
            try:
                handle(message)
            except BodyrepError as error:
                self.bad_messages += 1
                self.complain(f"Dropped a message on {source.topic}: {error}")

        source = Input(self, kind, topic, receive, Options(**options))
        self.inputs.append(source)
        return source

    def guarded(self, action: Callable[[], None]) -> Callable[[], None]:
        def attempt() -> None:
            try:
                action()
            except BodyrepError as error:
                self.complain(str(error))

        return attempt

    def serve(self, kind: type, name: str, act: Callable[[Any, Any], str]) -> None:
        """`act` takes the request and the response, and returns the response's message."""

        def answer(request: Any, response: Any) -> Any:
            try:
                response.message, response.success = act(request, response), True
            except BodyrepError as error:
                response.message, response.success = str(error), False
            return response

        self.create_service(kind, name, answer)

    def complain(self, text: str) -> None:
        self._complaint, self._complained = text, time.monotonic()

    def now(self) -> float:
        return self.get_clock().now().nanoseconds * 1e-9

    @property
    def waited(self) -> float:
        """Seconds since the message that is being handled arrived."""
        return self._handling.waited if self._handling else 0

    def arrival(self) -> float:
        return max(self.now() - self.waited, 0)

    def restamp(self, header: Header, stamps: str) -> float:
        """The stamp of the message that is being handled. If that is its arrival, the header gets it too."""
        if stamps == "header" and (stamp := stamp_from_ros(header)):
            return stamp
        header.stamp = stamp_to_ros(stamp := self.arrival()).stamp
        return stamp

    def _refuse_mistyped_parameters(self) -> None:
        """Others may be meant for other nodes, in a file for `/**`."""
        for name in self._parameter_overrides:
            if not (self.has_parameter(name) or name.startswith("qos_overrides.")):
                if close := difflib.get_close_matches(name, self.settings.declarations(), n=1, cutoff=MISTYPED):
                    raise SettingError(f"There is no parameter '{name}'. Did you mean '{close[0]}'?")
                self.get_logger().warning(f"Ignoring '{name}', which is no parameter of this node.")

    def _stopped_clock(self) -> str:
        if self.get_parameter("use_sim_time").value and not self.now():
            return "use_sim_time is true, but no time has come on /clock. Start its source, or set it to false."
        return ""

    def _declare(self, name: str, kind: type[S]) -> Any:
        declaration = kind.declarations()[name]
        descriptor = ParameterDescriptor(
            description=declaration.meaning,
            additional_constraints=declaration.allowed,
            read_only=name not in self.changeable,
            dynamic_typing=True,  # So that 1 passes for 1.0; the settings check the type.
        )
        default = declaration.default
        return self.declare_parameter(name, list(default) if isinstance(default, tuple) else default, descriptor).value

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        changes = {parameter.name: parameter.value for parameter in parameters if parameter.name in self.changeable}
        try:
            if changes:
                self.reconfigure(dataclasses.replace(self.settings, **changes))
        except BodyrepError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _report_health(self) -> None:
        for source in self.inputs:
            source.refresh()
        now = time.monotonic()
        complaint = self._complaint if now - self._complained < COMPLAINT_LASTS else ""
        trouble = self.alarm() or complaint or self._stopped_clock()
        trouble = trouble or next(filter(None, (source.trouble for source in self.inputs)), "") or self.concern()
        if complaint or (trouble and trouble == self._trouble and now - self.started > START_UP_GRACE):
            last, then = self._logged
            if now - then > (REMINDER if trouble == last else COMPLAINT_LASTS):
                self._logged = trouble, now
                self.get_logger().warning(trouble)
        self._trouble = trouble  # Once is not worth a log line: at shutdown, every input goes.
        facts = {"bad messages": self.bad_messages, **self.facts()}
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if trouble else DiagnosticStatus.OK,
            name=self.get_fully_qualified_name(),
            hardware_id="bodyrep",
            message=trouble or "OK",
            values=[KeyValue(key=key, value=str(value)) for key, value in facts.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)
