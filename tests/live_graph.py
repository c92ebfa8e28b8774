"""Talks to nodes that run as separate processes, through their public topics and services."""

import time
from collections import defaultdict

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from bodyrep_nodes.support.node_plan import NodePlan


class LiveGraph:
    def __init__(self, runner):
        self.runner = runner
        self.node = rclpy.create_node("tester")
        self.heard = defaultdict(list)
        self.health = {}
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self.node.create_subscription(
            DiagnosticArray,
            "/diagnostics",
            lambda report: self.health.update({s.name[1:]: s for s in report.status}),
            50,
        )

    def start(self, **nodes):
        self.runner.start_nodes([NodePlan(name, name, parameters) for name, parameters in nodes.items()])
        self.until(lambda: self.health.keys() >= nodes.keys())

    def publisher(self, kind, topic):
        publisher = self.node.create_publisher(kind, topic, 1000)
        self.until(publisher.get_subscription_count)
        return publisher

    def record(self, kind, topic):
        self.node.create_subscription(kind, topic, self.heard[topic].append, 500)
        return self.heard[topic]

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, {name: status.message for name, status in self.health.items()}
            self.runner.check()
            self._executor.spin_once(0.05)

    def facts(self, name):
        return {pair.key: pair.value for pair in self.health[name].values} if name in self.health else {}

    def call(self, kind, service, **request):
        client = self.node.create_client(kind, service)
        self.until(client.service_is_ready)
        reply = client.call_async(kind.Request(**request))
        self.until(reply.done)
        self.node.destroy_client(client)
        return reply.result()

    def set(self, node, name, value):
        parameter = Parameter(name, value=value).to_parameter_msg()
        return self.call(SetParameters, f"{node}/set_parameters", parameters=[parameter]).results[0]
