import pytest
import rclpy
from rclpy.signals import SignalHandlerOptions

from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import Runner
from live_graph import LiveGraph


@pytest.fixture(scope="module")
def domain():
    return Isolation()


@pytest.fixture(scope="module")
def isolation(domain, tmp_path_factory):
    isolation = domain
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (isolation.environment | {"ROS_HOME": str(tmp_path_factory.mktemp("ros"))}).items():
            patch.setenv(name, value)
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        yield isolation
        rclpy.shutdown()


@pytest.fixture
def graph(isolation, tmp_path):
    with Runner(isolation.environment, tmp_path / "logs") as runner:
        graph = LiveGraph(runner)
        yield graph
        graph.node.destroy_node()
    for log in (tmp_path / "logs").glob("*.log"):
        assert "Traceback" not in log.read_text(), log.read_text()
