"""Takes `percept`, `posture`, `codebook` and `contact`; publishes `estimate`, `tool`, `attention` and `event`.

It keeps the model file. Services: `~/save`, `~/load`, `~/reset`, `~/freeze`, `~/query` and `~/recall`.
"""

import time
from concurrent.futures import ThreadPoolExecutor

from bodyrep_msgs import msg
from bodyrep_msgs.srv import Query, Recall
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

from bodyrep.errors import JointError
from bodyrep.posture.joints import Joints, named
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.bimodal import BimodalNeuron
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.learner import Learning
from bodyrep.schema.pairing import Pairer
from bodyrep.settings import ModelSettings
from bodyrep.vision.percept import Percept
from bodyrep_nodes.settings import IntegrationSettings
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import FRAME_QUEUE, POSTURE_QUEUE
from bodyrep_nodes.support.keeper import Keeper
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.stamps import stamp_to_ros

CATCHING_UP = 0.1  # [s] Held frames are learned even if no more come.
LEARNING_SLICE = 0.008  # [s] Frames that were held back are learned a few at a time, between estimates.


class IntegrationNode(BodyrepNode[IntegrationSettings]):
    changeable = ("frozen",)

    def __init__(self) -> None:
        super().__init__("hebbian_integration", IntegrationSettings)
        self._model_settings = ModelSettings.within(self.settings)
        self._keeper = Keeper(
            self,
            "model.npz",
            new=lambda: BodySchema(self._model_settings),
            load=lambda path: BodySchema.load(path, self._model_settings),
            touches=lambda schema: schema.touches.total(),
            replaced=self._start_with,
            vet=self._vet,
        )
        self._fitter = ThreadPoolExecutor(1)
        self._start_with(self._schema)
        self._pairer = Pairer(self.settings.camera_delay, self.settings.touch_wait, self.settings.find_delay)
        self._neuron = BimodalNeuron(self.settings.gamma)
        self._codebook: Codebook | None = None
        self._joints: Joints | None = None
        self._frames, self._behind = 0, False

        self._estimates = self.create_publisher(msg.Estimate, "estimate", FRAME_QUEUE)
        self._tools = self.create_publisher(msg.Tool, "tool", FRAME_QUEUE)
        self._attention = self.create_publisher(msg.Attention, "attention", FRAME_QUEUE)
        self._events = self.create_publisher(msg.Event, "event", 10)
        self._percepts = self.listen(
            msg.Percept, "percept", self._on_percept, depth=FRAME_QUEUE, steady=True, max_lag=self.settings.max_lag
        )
        self.listen(msg.Posture, "posture", self._on_posture, depth=POSTURE_QUEUE, steady=True)
        self.listen(msg.Contact, "contact", self._on_contact, depth=100)
        self.listen(msg.Codebook, "codebook", self._on_codebook, latched=True)
        self.every(CATCHING_UP, self.guarded(self._learn))
        self.serve(SetBool, "~/freeze", self._freeze)
        self.serve(Query, "~/query", self._query)
        self.serve(Recall, "~/recall", self._recall)

    def reconfigure(self, settings: IntegrationSettings) -> None:
        super().reconfigure(settings)
        self._schema.learner.collect_fits(wait=True)  # So that frozen answers no longer change.

    def finish(self) -> None:
        self.guarded(lambda: self._learn(ending=True))()
        self._keeper.finish()

    def concern(self) -> str:
        untouched = "Nothing has been touched yet. Tap something with the hand, and see that it comes on `contact`."
        return self._pairer.concern or (self._schema.learner.concern() if self._schema.touches else untouched)

    def facts(self) -> dict[str, object]:
        return {
            "touches": self._schema.touches.total(),
            "frames": self._frames,
            "frames dropped": self._percepts.dropped,
            **self._pairer.facts(),
            "learning": bool(self._learning),
            "model": self._keeper.path,
            **self._schema.learner.facts(),
        }

    @property
    def _schema(self) -> BodySchema:
        return self._keeper.model

    @property
    def _learning(self) -> Learning:
        settings, touches = self.settings, self._schema.touches
        if settings.frozen or 0 < settings.freeze_after <= touches.total():
            return Learning.NOTHING
        return Learning.SKIN if 0 < settings.working_touches <= touches[settings.working_part] else Learning.ALL

    def _on_percept(self, message: msg.Percept) -> None:
        percept = conversions.percept_from_ros(message)
        self._schema.check_size(percept.size)
        self._pairer.add_percept(percept)
        self._answer_posed_frames()
        self._learn()

    def _on_posture(self, message: msg.Posture) -> None:
        posture = conversions.posture_from_ros(message)
        self._joints = posture.joints
        self._pairer.add_posture(posture)
        self._answer_posed_frames()
        if not (self._behind and self.waited > LEARNING_SLICE):  # Postures that queue up would hold up the estimates.
            self._learn()

    def _on_contact(self, message: msg.Contact) -> None:
        self._pairer.add_contact(conversions.contact_from_ros(message))

    def _on_codebook(self, message: msg.Codebook) -> None:
        self._codebook = conversions.codebook_from_ros(message)

    def _answer_posed_frames(self) -> None:
        for percept, joints in self._pairer.posed():
            self._frames += 1
            self._answer(percept, joints)

    def _learn(self, ending: bool = False) -> None:
        deadline, self._behind = time.monotonic() + LEARNING_SLICE, False
        self._schema.learner.collect_fits()
        for observation in self._pairer.settled(ending):
            self._keeper.unsaved |= bool(learning := self._learning)
            for event in self._schema.observe(observation, self._codebook, learning):
                self.get_logger().info(f"Noticed: {event}")
                header = stamp_to_ros(observation.percept.stamp)
                self._events.publish(msg.Event(header=header, kind=str(event)))
            if time.monotonic() > deadline and not ending:
                self._behind = True
                break

    def _answer(self, percept: Percept, joints: Joints) -> None:
        header, working = stamp_to_ros(percept.stamp), self.settings.working_part
        fields = {part: self._schema.field(joints, part) for part in (working, *self._schema.touches)}
        if self._tools.get_subscription_count():
            self._tools.publish(conversions.tool_to_ros(header, fields[working]))
        for part, field in fields.items():
            touches = self._schema.touches[part]
            self._estimates.publish(
                msg.Estimate(header=header, field=conversions.field_to_ros(part, field), touches=touches)
            )
        if self._attention.get_subscription_count():
            self._attention.publish(conversions.attention_to_ros(header, self._neuron.attend(percept, fields[working])))

    def _start_with(self, schema: BodySchema) -> None:
        schema.learner.worker = self._fitter

    def _vet(self, schema: BodySchema) -> None:
        if self._schema.size:
            schema.check_size(self._schema.size)

    def _freeze(self, request: SetBool.Request, _: object) -> str:
        self.set_parameters([Parameter("frozen", value=request.data)])
        return "Learning." if self._learning else "Not learning."

    def _query(self, request: Query.Request, response: Query.Response) -> str:
        asked = request.joints
        joints = named(asked.name, asked.position) if asked.name or asked.position else self._joints
        if joints is None:
            raise JointError("No posture has arrived yet, so the query must give joints.")
        part = request.part or self.settings.working_part
        response.field = conversions.field_to_ros(part, self._schema.field(joints, part))
        return ""

    def _recall(self, request: Recall.Request, response: Recall.Response) -> str:
        posture = self._schema.recall((request.u, request.v), request.part or self.settings.working_part) or {}
        response.known, response.joints = bool(posture), JointState(name=list(posture), position=list(posture.values()))
        return ""


main = IntegrationNode.main
