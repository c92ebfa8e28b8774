"""Hears the topic `audio`, a microphone or WAV files; publishes `utterance`."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from bodyrep_msgs import msg

from bodyrep.errors import SpeechError
from bodyrep.speech.microphone import Microphone
from bodyrep.speech.pauses import Clip, PauseFinder
from bodyrep.speech.recogniser import Recogniser
from bodyrep.speech.sound import from_pcm, read_wav
from bodyrep_nodes.settings import SpeechSettings
from bodyrep_nodes.support.conversions import message_type, utterance_to_ros
from bodyrep_nodes.support.node import BodyrepNode

TICK = 0.1  # [s]
STOPPED = 0.4  # [s] A stream that is silent for so long has ended its utterance.


class SpeechNode(BodyrepNode[SpeechSettings]):
    changeable = ("files",)

    def __init__(self) -> None:
        super().__init__("speech", SpeechSettings)
        self._recogniser = Recogniser(self.settings)
        self._topic = PauseFinder(self.settings.rate)
        self._arrived = 0.0
        self._playing: deque[tuple[Clip, int]] = deque()
        self._heard, self._other = 0, 0
        self._utterances = self.create_publisher(msg.Utterance, "utterance", 100)
        self._microphone = Microphone(self.settings.microphone) if self.settings.microphone else None
        self._room = PauseFinder(self._microphone.rate if self._microphone else self.settings.rate)
        other_source = bool(self._microphone or self.settings.files)
        self.listen(message_type(self.settings.audio_type), "audio", self._on_audio, depth=1000, optional=other_source)
        self._unplayed = self._read(self.settings.files)
        self.every(TICK, self.guarded(self._tick))

    def reconfigure(self, settings: SpeechSettings) -> None:
        self._unplayed += self._read(settings.files)
        super().reconfigure(settings)

    def finish(self) -> None:
        if self._microphone:
            self._microphone.close()

    def concern(self) -> str:
        return self._microphone.trouble if self._microphone else ""

    def facts(self) -> dict[str, object]:
        return {"utterances": self._heard, "other sounds": self._other}

    @staticmethod
    def _read(files: Iterable[str]) -> list[tuple[np.ndarray, int]]:
        return [read_wav(Path(file).expanduser()) for file in files]

    def _on_audio(self, message: Any) -> None:
        holder = getattr(message, "audio", message)  # audio_common's stamped type wraps its plain one.
        try:
            sound, now = from_pcm(memoryview(holder.data).tobytes(), self.settings.channels), self.now()
        except (AttributeError, TypeError):
            raise SpeechError(f"{self.settings.audio_type} has no array `data` of bytes or 16-bit samples.") from None
        # Sound that comes faster than it lasts was still not spoken before what came earlier.
        start, self._arrived = min(max(now - len(sound) / self._topic.rate, self._arrived), now), now
        self._recognise(self._topic.feed(sound, start, now), self._topic.rate)

    def _tick(self) -> None:
        now = self.now()
        if abs(now - self._arrived) > STOPPED:
            self._recognise(self._topic.flush(), self._topic.rate)
        if self._microphone and len(sound := self._microphone.take()):
            self._recognise(self._room.feed(sound, now - len(sound) / self._room.rate, now), self._room.rate)
        if self._unplayed and not self._playing and self._utterances.get_subscription_count():
            sound, rate = self._unplayed.pop(0)
            pauses = PauseFinder(rate)
            self._playing += [
                (clip, rate) for clip in (*pauses.feed(sound, now, now + len(sound) / rate), *pauses.flush())
            ]
        while self._playing and self._playing[0][0].stamp <= now:  # A file takes as long as it lasts.
            clip, rate = self._playing.popleft()
            self._recognise([clip], rate)

    def _recognise(self, clips: Iterable[Clip], rate: int) -> None:
        for clip in clips:
            if hypotheses := self._recogniser.recognise(clip.sound, rate):
                self._utterances.publish(utterance_to_ros(clip.stamp, hypotheses))
            self._heard, self._other = self._heard + bool(hypotheses), self._other + (not hypotheses)


main = SpeechNode.main
