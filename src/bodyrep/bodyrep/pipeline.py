"""The stages, chained in one process. The ROS graph runs the same ones as separate nodes."""

from bodyrep.posture.posture_map import PostureMap
from bodyrep.posture.track import Posture
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.events import Event
from bodyrep.schema.pairing import Observation, Pairer
from bodyrep.settings import ModelSettings
from bodyrep.vision.percept import Perceiver


class Pipeline:
    """Give percepts and contacts to `pairer` and postures to `move`, and then call `advance`."""

    def __init__(self, settings: ModelSettings, touch_wait: float = 0.0) -> None:
        self.perceiver = Perceiver(settings)
        self.pairer = Pairer(settings.camera_delay, touch_wait, settings.find_delay)
        self.schema = BodySchema(settings)
        self.latest: Observation | None = None
        self._posture_map = PostureMap(settings)

    def move(self, posture: Posture) -> None:
        self._posture_map.learn(posture.joints)
        self.pairer.add_posture(posture)

    def advance(self, ending: bool = False) -> list[tuple[Observation, list[Event]]]:
        """Learn from the frames that are ready. Returns each, with what was noticed in it."""
        self.pairer.posed()
        learned = []
        for observation in self.pairer.settled(ending):
            learned.append((observation, self.schema.observe(observation, self._posture_map.codebook)))
            self.latest = observation
        return learned
