"""The camera, the posture map and the skin side by side, each answering for the others."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PyQt5.QtCore import QSize, Qt, QTimer
from PyQt5.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QLineEdit, QMessageBox, QPushButton, QWidget
from rclpy.node import Node
from sensor_msgs.msg import JointState

from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import named
from bodyrep.posture.posture_map import Codebook
from bodyrep.report import drawing
from bodyrep.report.skin_drawing import skin_picture
from bodyrep.schema.field import Field
from bodyrep_nodes.inspection.link import BODY, NAMES, Link
from bodyrep_nodes.inspection.picture import Picture
from bodyrep_nodes.support import conversions

REFRESH = 100  # [ms]
SKIN_WIDTH = 420


@dataclass
class Marks:
    """The answer to the latest question."""

    fields: list[Field] = field(default_factory=list)
    pixel: tuple[float, float] | None = None
    unit: int | None = None
    taxels: set[tuple[str, int]] = field(default_factory=set)


class Inspector(QWidget):
    def __init__(self, node: Node) -> None:
        super().__init__()
        self.setObjectName("BodyInspector")
        self.setWindowTitle("Body inspector")
        self.camera = Picture("No picture yet. It needs the camera and the joints.", QSize(560, 420))
        self.posture_map = Picture("No posture map yet. Move the arm.", QSize(280, 280))
        self.skin = Picture("No skin has been named.", QSize(280, 140))
        self.word = QLineEdit(placeholderText="A part's name, such as forearm")
        self.answer, self.health = (QLabel(wordWrap=True, textFormat=Qt.PlainText) for _ in range(2))
        self.buttons = {name: QPushButton(name) for name in ("Touch", "Save", "Freeze", "Reset")}
        self.marks = Marks()
        self._link = Link(node, self.answer.setText)
        self._question: Callable[[], None] | None = None
        self._shown: dict[Picture, tuple[Any, Marks]] = {}
        self._open = True
        self._lay_out()
        self._connect()
        self._timer = QTimer(self, interval=REFRESH, timeout=self._guarded(self._refresh))
        self._timer.start()

    def shut_down(self) -> None:
        self._open = False
        self._timer.stop()
        self._link.close()

    def _lay_out(self) -> None:
        grid, row = QGridLayout(self), QHBoxLayout()
        grid.addWidget(QLabel("Click a pixel to see the posture that reaches it"), 0, 0)
        grid.addWidget(self.camera, 1, 0, 3, 1)
        grid.addWidget(QLabel("Click a posture to see its field"), 0, 1)
        for line, widget in enumerate((self.posture_map, self.word, self.skin), 1):
            grid.addWidget(widget, line, 1)
        for button in self.buttons.values():
            row.addWidget(button)
        row.addStretch()
        grid.addWidget(self.answer, 4, 0, 1, 2)
        grid.addWidget(self.health, 5, 0, 1, 2)
        grid.addLayout(row, 6, 0, 1, 2)  # Last, so that the buttons stay put as the lines above come and go.
        for index, stretch in enumerate((2, 1)):
            grid.setColumnStretch(index, stretch)
            grid.setRowStretch(1 + 2 * index, stretch)
        self.answer.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.answer.setStyleSheet("font-weight: bold")
        self.buttons["Touch"].setToolTip("Tell the robot that its hand is touching something now.")

    def _connect(self) -> None:
        self.camera.clicked.connect(self._guarded(self._on_pixel))
        self.posture_map.clicked.connect(self._guarded(self._on_unit))
        self.word.returnPressed.connect(self._on_word)
        buttons = self.buttons
        buttons["Touch"].setAutoRepeat(True)
        buttons["Touch"].pressed.connect(self._on_touch)
        buttons["Save"].clicked.connect(lambda: self._tell_both("save", "Saved {}."))
        buttons["Freeze"].setCheckable(True)
        buttons["Freeze"].clicked.connect(self._on_freeze)
        buttons["Reset"].clicked.connect(self._on_reset)

    def _guarded(self, action: Callable[..., None]) -> Callable[..., None]:
        """An exception in a slot would end the whole program."""

        def attempt(*arguments: Any) -> None:
            try:
                action(*arguments)
            except BodyrepError as error:
                self.answer.setText(f"A bad message was ignored: {error}")
            except Exception:
                if self._open:  # On Ctrl-C, rqt shuts down from a signal handler, in the middle of a slot.
                    raise

        return attempt

    @property
    def _codebook(self) -> Codebook | None:
        return (message := self._link.latest.get("codebook")) and conversions.codebook_from_ros(message)

    def _pose(self, service: str, answered: Callable[[Any], None], **request: Any) -> None:
        """The question is asked again and again, since the arm moves and the model learns."""
        self._drop_question()
        self._question = functools.partial(self._link.ask, service, answered, **request)

    def _drop_question(self) -> None:
        self._link.abandon()
        self._question, self.marks = None, Marks()

    def _on_unit(self, u: float, v: float) -> None:
        if not (codebook := self._codebook) or self.posture_map.rgb is None:
            return
        column, row = (
            min(int((each + 0.5) * codebook.side / len(self.posture_map.rgb)), codebook.side - 1) for each in (u, v)
        )
        unit = row * codebook.side + column
        joints = JointState(name=codebook.names, position=codebook.prototypes[unit].tolist())

        def answered(reply: Any) -> None:
            found = conversions.field_from_ros(reply.field)
            self.marks = Marks([found] if found else [], unit=unit)
            place = (
                "({:.0f}, {:.0f}), give or take {:.0f} pixels".format(*found.peak, found.radius)
                if found
                else "no known place"
            )
            self.answer.setText(f"At {_posture_text(joints)} the {reply.field.part} is at {place}.")

        self._pose(f"{BODY}/query", answered, joints=joints)

    def _on_pixel(self, u: float, v: float) -> None:
        def answered(reply: Any) -> None:
            codebook, joints = self._codebook, named(reply.joints.name, reply.joints.position)
            unit = codebook.winner(joints) if codebook and set(codebook.names) <= joints.keys() else None
            self.marks = Marks(pixel=(u, v), unit=unit)
            posture = _posture_text(reply.joints) if reply.known else "no known posture"
            self.answer.setText(f"({u:.0f}, {v:.0f}) is reached by {posture}.")

        self._pose(f"{BODY}/recall", answered, u=u, v=v)

    def _on_word(self) -> None:
        def answered(reply: Any) -> None:
            fields = list(filter(None, map(conversions.field_from_ros, reply.place.fields)))
            self.marks = Marks(
                fields, taxels={(each.patch, taxel) for each in reply.place.skin for taxel in each.taxels}
            )
            self._say(reply)

        self._pose(f"{NAMES}/where", answered, name=self.word.text())

    def _on_touch(self) -> None:
        self._drop_question()
        heard = self._link.press_key()
        self.answer.setText("A touch was sent." if heard else "No touch node listens, so that counts for nothing.")

    def _on_freeze(self, frozen: bool) -> None:
        self._drop_question()
        self._link.ask(f"{BODY}/freeze", self._say, data=frozen)

    def _on_reset(self) -> None:
        box = QMessageBox(
            QMessageBox.Question, "Reset", "Start again? What was learned is kept in a file.", parent=self
        )
        box.setStandardButtons(QMessageBox.Reset | QMessageBox.Cancel)
        box.setDefaultButton(QMessageBox.Cancel)
        box.button(QMessageBox.Reset).clicked.connect(lambda: self._tell_both("reset", "Started again. {}"))
        box.setAttribute(Qt.WA_DeleteOnClose)
        box.open()

    def _tell_both(self, service: str, wording: str) -> None:
        self._drop_question()
        told: list[str] = []

        def answered(reply: Any) -> None:
            told.append(wording.format(reply.message))
            self.answer.setText(" ".join(told))

        self.answer.clear()
        for node in [node for node in (BODY, NAMES) if self._link.offers(f"{node}/{service}")] or [BODY]:
            self._link.ask(f"{node}/{service}", answered)

    def _say(self, reply: Any) -> None:
        self.answer.setText(reply.message)

    def _refresh(self) -> None:
        self._link.poll()
        self._show_health()
        if self._question and not self._link.busy:
            self._question()
        views = {"inspector/field": (self.camera, _camera), "inspector/posture_map": (self.posture_map, self._map)}
        for topic, (picture, draw) in (views | {"skin": (self.skin, _skin)}).items():
            message, (before, marks) = self._link.latest.get(topic), self._shown.get(picture, (None, None))
            if message and (message is not before or marks != self.marks):
                self._shown[picture] = message, self.marks
                picture.draw(draw(message, self.marks))

    def _map(self, message: Any, marks: Marks) -> Any:
        rgb, codebook = conversions.image_from_ros(message), self._codebook
        return drawing.with_cell(rgb, marks.unit, codebook.side) if codebook and marks.unit is not None else rgb

    def _show_health(self) -> None:
        health = self._link.health
        lines = [f"{name}: {status.message}" for name, status in health.items() if status.message != "OK"]
        if BODY in health:
            facts = {pair.key: pair.value for pair in health[BODY].values}
            lines.insert(
                0,
                ", ".join(
                    f"{key}: {facts[key]}" for key in ("touches", "frames", "camera delay", "tool") if key in facts
                ),
            )
            if not self._link.busy:
                self.buttons["Freeze"].setChecked(facts.get("learning") == "False")
        self.health.setText(
            "\n".join(lines) if health else "No bodyrep node is heard. Check ROS_DOMAIN_ID and the namespace."
        )


def _camera(message: Any, marks: Marks) -> Any:
    rgb = conversions.image_from_ros(message)
    for each in marks.fields:
        rgb = drawing.with_answer(rgb, each)
    return drawing.with_truth(rgb, marks.pixel) if marks.pixel else rgb


def _skin(message: Any, marks: Marks) -> Any:
    return skin_picture(conversions.skin_from_ros(message), marks.taxels, SKIN_WIDTH)


def _posture_text(joints: JointState) -> str:
    return ", ".join(f"{name} {position:.2f}" for name, position in zip(joints.name, joints.position, strict=True))
