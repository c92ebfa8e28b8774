"""Gazebo and every node as separate processes. The rendered colours say where the hand is, not the kinematics."""

import functools

import numpy as np
import pytest
from bodyrep_msgs import msg
from sensor_msgs.msg import CameraInfo, Image

import sloppy_drivers
from bodyrep.arm.config import ArmConfig
from bodyrep.schema.body_schema import BodySchema
from bodyrep.simulation.scoring import Exam
from bodyrep_nodes.arm import plan as arm_plan
from bodyrep_nodes.settings import SimulationSettings
from bodyrep_nodes.simulation import plan
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node_plan import in_namespace
from bodyrep_nodes.support.stamps import stamp_from_ros

SIZE = (320, 240)


class Simulation:
    def __init__(self, graph, model, seed):
        self.graph, self.model = graph, model
        self.estimates, self.images = (graph.record(msg.Estimate, "estimate"), graph.record(Image, "camera/image_raw"))
        settings = SimulationSettings(seed=seed, pace=2.5, naming=False)
        graph.runner.start_nodes(plan.graph(settings, model))
        graph.runner.start_bridge()
        graph.runner.start_gazebo(settings)

    @property
    def touches(self):
        return self.estimates[-1].touches if self.estimates else 0

    def touch(self, times):
        goal = self.touches + times
        self.graph.until(lambda: self.touches >= goal, 60 + 3 * times)

    def distances(self, colour):
        """From the peak to the nearest pixel of that colour, in each of the last frames."""
        images = {round(stamp_from_ros(image.header), 3): image for image in self.images[-60:]}
        found = []
        for estimate in self.estimates[-30:-5]:
            red, green, blue = np.moveaxis(
                conversions.image_from_ros(images[round(stamp_from_ros(estimate.header), 3)]), 2, 0
            ).astype(int)
            pixels = np.argwhere(blue > red + 50 if colour == "blue" else red > green + 65)[:, ::-1]
            assert estimate.field.known
            found.append(np.linalg.norm(pixels - (estimate.field.u, estimate.field.v), axis=1).min(initial=999))
        return np.array(found)

    def final_error(self, tool):
        self.graph.runner.stop("hebbian_integration")
        scene = load_scene()
        exam = Exam.draw(scene.effector(tool), scene.camera, SIZE, 0)
        return exam.score(functools.partial(BodySchema.load(self.model).field, part="hand")).error_percent


def test_the_field_lands_on_the_hand_and_follows_the_rake_there_and_back(graph, tmp_path):
    cameras, simulation = (
        graph.record(CameraInfo, "camera/camera_info"),
        Simulation(graph, tmp_path / "model.npz", 201),
    )
    events = graph.record(msg.Event, "event")
    simulation.touch(25)
    assert np.median(simulation.distances("blue")) < 3
    assert simulation.distances("red").min() == 999
    scoring_camera = load_scene().camera
    assert cameras[0].k[0] == pytest.approx(SIZE[0] / 2 / np.tan(scoring_camera.horizontal_fov / 2), rel=1e-3)

    graph.set("table_scene", "tool", True)
    simulation.touch(20)
    assert np.median(simulation.distances("red")) < 5
    assert np.median(simulation.distances("blue")) > 25

    graph.set("table_scene", "tool", False)
    simulation.touch(9)
    assert simulation.distances("red").min() == 999
    assert simulation.final_error(tool=False) < 2.5
    assert [event.kind for event in events] == [msg.Event.TOOL_TAKEN, msg.Event.TOOL_DROPPED]


def test_learning_goes_on_when_each_node_is_killed_in_turn(graph, tmp_path):
    simulation = Simulation(graph, tmp_path / "model.npz", 202)
    simulation.touch(15)
    victims = ["saliency", "posture_som", "touch", "prober", "table_scene", "gz_bridge", "inspector"]
    for name in victims:
        graph.runner.processes[name].kill()
        graph.until(lambda name=name: name in graph.runner.restarts)
        simulation.touch(3)
    before, heard = simulation.touches, len(simulation.estimates)
    graph.runner.processes["hebbian_integration"].terminate()
    graph.until(lambda: "hebbian_integration" in graph.runner.restarts)
    simulation.touch(5)
    assert min(estimate.touches for estimate in simulation.estimates[heard:]) >= before
    assert graph.runner.restarts == [*victims, "hebbian_integration"]
    assert simulation.final_error(tool=False) < 2.5


def test_the_arms_graph_learns_from_sloppy_drivers_and_commands_nothing(graph, tmp_path):
    (tmp_path / "lab.yaml").write_text(sloppy_drivers.CONFIG)
    nodes = arm_plan.graph(ArmConfig.read(tmp_path / "lab.yaml"), tmp_path / "lab.npz")
    graph.runner.start_nodes(in_namespace(nodes, "lab"))
    settings, scene = SimulationSettings(seed=206, pace=2, naming=False, wrist_sensor=True), load_scene()
    mover = ("posture_som", "touch", "prober", "table_scene")
    graph.runner.start_nodes(node for node in plan.graph(settings, tmp_path / "unused.npz") if node.name in mover)
    graph.runner.start_bridge()
    sloppy_drivers.SloppyDrivers(graph.node, scene.hand.chain)
    graph.until(lambda: graph.health.keys() >= {f"lab/{node.name}" for node in nodes})
    graph.runner.start_gazebo(settings)

    integration = "lab/hebbian_integration"
    graph.until(lambda: int(graph.facts(integration)["touches"]) >= 25, 150)
    assert float(graph.facts(integration)["camera delay"].split()[0]) == pytest.approx(sloppy_drivers.DELAY, abs=0.03)
    assert int(graph.facts("lab/touch")["touches"]) == pytest.approx(int(graph.facts("touch")["touches"]), abs=4)
    for node in nodes:
        published = graph.node.get_publisher_names_and_types_by_node(node.name, "/lab")
        assert published and not [topic for topic, kinds in published if "trajectory" in kinds[0].lower()]
    graph.runner.stop(integration)
    field = functools.partial(BodySchema.load(tmp_path / "lab.npz").field, part="hand")
    assert Exam.draw(scene.hand, scene.camera, SIZE, 0).score(field).error_percent < 2.5
