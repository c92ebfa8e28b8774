"""The inspector widget, offscreen against running nodes, and what RViz is given."""

import os
import time

import pytest
import yaml
from bodyrep_msgs import msg
from PyQt5.QtCore import QPointF, Qt
from PyQt5.QtTest import QTest
from PyQt5.QtWidgets import QApplication, QMessageBox
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from bodyrep.report.drawing import FIELD_COLOUR, GREEN
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout_files import read_layout
from bodyrep_nodes.inspection.widget import Inspector
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.assets import asset
from drawn_robot import Robot


@pytest.fixture(scope="module")
def application():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return QApplication([])


def click(picture, u, v):
    area, scale = picture.area, picture.area.width() / picture.rgb.shape[1]
    QTest.mouseClick(picture, Qt.LeftButton, pos=(area.topLeft() + QPointF(u + 0.5, v + 0.5) * scale).toPoint())


def test_the_widget_answers_clicks_words_and_buttons_and_rviz_gets_its_displays(graph, application, tmp_path):
    graph.start(
        saliency={},
        posture_som={},
        hebbian_integration={"model": str(tmp_path / "model.npz")},
        linguistic_mapping={"model": str(tmp_path / "names.npz"), "window": 0.3},
        inspector={"layout": [str(asset("config/sim_skin.csv"))], "frames": ["forearm=forearm_link"]},
    )
    widget, robot = Inspector(graph.node), Robot(graph)
    widget.resize(900, 620)
    widget.show()
    markers = graph.record(MarkerArray, "inspector/skin_markers")

    def until(condition):
        graph.until(lambda: application.processEvents() or condition())

    robot.touch(12)
    until(lambda: widget.camera.rgb is not None and widget.posture_map.rgb is not None)

    click(widget.posture_map, 4.5 * 48, 3.5 * 48)
    until(lambda: widget.marks.fields and (widget.camera.rgb == GREEN).all(axis=2).any())
    unit = widget.marks.unit
    prototype = conversions.codebook_from_ros(widget._link.latest["codebook"]).prototypes[unit]
    assert unit == 3 * 8 + 4 and widget.marks.fields[0].peak == pytest.approx(robot.arm.points(prototype)[-1], abs=8)

    click(widget.camera, 170, 110)
    until(lambda: "is reached by shoulder" in widget.answer.text())
    recalled = [float(word.strip(",.")) for word in widget.answer.text().split("by ")[1].split()[1::2]]
    assert robot.arm.points(recalled)[-1] == pytest.approx((170, 110), abs=8)
    click(widget.camera, 318, 1)
    until(lambda: "no known posture" in widget.answer.text())

    words, names = graph.publisher(String, "words"), graph.record(msg.TouchName, "touch_name")
    for count, (patch, name) in enumerate(2 * [("forearm", "forearm"), ("chest", "<b>torso</b>")], 1):
        robot.contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch, (0, 1, 2, 3))))
        until(lambda patch=patch: names and names[-1].patch == patch)
        words.publish(String(data=name))
        time.sleep(0.2)
        robot.contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch)))
        until(lambda count=count: int(graph.facts("linguistic_mapping")["touches with words"]) == count)
    QTest.keyClicks(widget.word, "forearm")
    QTest.keyClick(widget.word, Qt.Key_Return)
    until(lambda: widget.skin.rgb is not None and (widget.skin.rgb == FIELD_COLOUR).all(axis=2).any())
    assert widget.marks.taxels == {("forearm", number) for number in range(4)}
    assert widget.answer.textFormat() == Qt.PlainText

    until(lambda: markers and any(marker.text == "forearm" for marker in markers[-1].markers))
    spheres = [marker for marker in markers[-1].markers if marker.type == Marker.SPHERE_LIST]
    (forearm,) = (marker for marker in spheres if marker.header.frame_id == "forearm_link")
    assert forearm.frame_locked and forearm.header.stamp.sec and forearm.points[0].x == 0.042
    assert {marker.header.frame_id for marker in spheres} == {"forearm_link", "world"}
    assert all(forearm.colors[0] != marker.colors[0] for marker in spheres if marker is not forearm)
    kinds = dict(graph.node.get_topic_names_and_types())
    for display in yaml.safe_load(asset("config/bodyrep.rviz").read_text())["Visualization Manager"]["Displays"]:
        assert display["Class"].startswith("rviz_default_plugins/")
        if "Topic" in display:
            assert kinds[f"/{display['Topic']['Value']}"][0].rpartition("/")[2] == display["Class"].rpartition("/")[2]

    widget.buttons["Touch"].click()
    assert "No touch node listens" in widget.answer.text()
    widget.buttons["Save"].click()
    until(lambda: "model.npz" in widget.answer.text() and "names.npz" in widget.answer.text())
    widget.buttons["Freeze"].click()
    until(lambda: graph.facts("hebbian_integration")["learning"] == "False" and widget.buttons["Freeze"].isChecked())
    widget.buttons["Reset"].click()
    widget.findChild(QMessageBox).button(QMessageBox.Reset).click()
    until(lambda: "touches: 0" in widget.health.text() and (tmp_path / "names.previous1.npz").exists())
    widget.shut_down()


def test_the_simulated_skin_is_drawn_where_it_is():
    tops = [[*spot.at[:2], spot.at[2] + spot.radius] for spot in load_scene().skin]
    assert read_layout(asset("config/sim_skin.csv")).positions.tolist() == [pytest.approx(top) for top in tops]
