"""The speed of word learning, through the library, the topics and the service."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from bodyrep_msgs import msg
from bodyrep_msgs.srv import Where
from scipy import sparse
from std_msgs.msg import String

from bodyrep import WordMapper
from bodyrep.experiments.word_trials import own_homunculus, paper_skin
from bodyrep.naming.published import mixture
from bodyrep.settings import PAPERS_NAMES, RecogniserSettings, VirtualSkinSettings
from bodyrep.simulation.virtual_skin import VirtualSkin
from bodyrep.speech.recogniser import Recogniser
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout_files import read_taxels
from bodyrep_nodes.support import conversions
from library_timing import milliseconds
from live import PATIENCE, running
from voices import RATE, in_noise, spoken

SEED, NOISE = 400, 0.3
WORDS, PACED = 200, 40
PAUSE = 0.5  # [s] between the last touches, as a quick teacher would leave
SIDES = ("left", "right", "front", "back", "top")


def _quantiles(times: list[float]) -> str:
    return "{:.1f} ms at the median, {:.1f} ms at the 95th percentile".format(*np.percentile(times, (50, 95)))


def naming() -> Iterator[str]:
    skin, homunculus = paper_skin(SEED, NOISE), own_homunculus(False, SEED)
    for size in (3190, 63806):
        touches = skin.touch(size)
        taxels, words = touches.taxels.toarray(), skin.words(touches.parts)
        mapper = WordMapper(homunculus=homunculus)
        ours = np.median([milliseconds(mapper.fit, taxels, words) for _ in range(5)])
        theirs = milliseconds(mixture(len(skin.names), SEED).fit, touches.taxels @ homunculus.T.astype(float))
        yield f"fit, {size} samples: {ours:.0f} ms; GaussianMixture {theirs:.0f} ms, {theirs / ours:.0f}x"
        yield f"  a new word, and the next answer: {_quantiles(_new_words(mapper, taxels, words))}"

    rng, copies, size = np.random.default_rng(SEED), 10, 31900
    touches = skin.touch(size)
    pressed, copy = touches.taxels.tocoo(), rng.integers(copies, size=size)
    columns = pressed.col + len(skin.parts) * copy[pressed.row]
    large = sparse.csr_array((pressed.data, (pressed.row, columns)), (size, copies * len(skin.parts)))
    words = np.char.add(
        np.char.add("this is your ", skin.words(touches.parts)), rng.choice(["", " dear", " robot"], size)
    )
    mapper = WordMapper()
    yield f"fit, {size} sentences on {large.shape[1]} taxels: {milliseconds(mapper.fit, large, words):.0f} ms"
    yield f"  a new word, and the next answer: {_quantiles(_new_words(mapper, large, words))}"


def _new_words(mapper: WordMapper, taxels: np.ndarray, words: np.ndarray) -> list[float]:
    def one(index: int) -> None:
        mapper.partial_fit(taxels[[index]], words[[index]]).predict(taxels[[index]])

    return [milliseconds(one, index) for index in range(WORDS)]


def speech() -> Iterator[str]:
    rng, many = np.random.default_rng(SEED), tuple(map(" ".join, itertools.product(SIDES, SIDES, PAPERS_NAMES)))
    for vocabulary in (PAPERS_NAMES, many):
        recogniser = Recogniser(RecogniserSettings(vocabulary))
        sounds = [in_noise(spoken(f"this is your {name}", "rms"), 10, rng) for name in vocabulary[:9]]
        times = [milliseconds(recogniser.recognise, sound, RATE) for sound in sounds]
        length = np.mean(list(map(len, sounds))) / RATE
        yield f"speech, {len(vocabulary)} names: {np.median(times):.0f} ms for {length:.1f} s of sound"


def naming_graph() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        rows = (
            f"{side}_{each.patch},{each.number},{each.module},{side} {each.part}\n"
            for side, each in itertools.product(SIDES, read_taxels("paper"))
        )
        (whole_body := Path(folder, "skin.csv")).write_text("patch,taxel,module,part\n" + "".join(rows))
        for layout in ("paper", str(whole_body)):
            yield from _through_the_node(layout)


def _through_the_node(layout: str) -> Iterator[str]:
    skin = VirtualSkin(read_taxels(layout), VirtualSkinSettings(SEED, NOISE))
    with running({"linguistic_mapping": {"layout": [layout]}}) as rig:
        node, names = rig.node, list[msg.TouchName]()
        node.create_subscription(msg.TouchName, "touch_name", names.append, 10)
        contacts, typed = node.create_publisher(msg.Contact, "contact", 10), node.create_publisher(String, "words", 10)
        where = node.create_client(Where, "linguistic_mapping/where")
        rig.spinner.until(lambda: False, 1)

        def timed(done: Callable[[], bool]) -> float:
            return milliseconds(rig.spinner.until, done, PATIENCE)

        touches, onsets, questions = skin.touch(WORDS + PACED), [], []
        for index, word in enumerate(skin.words(touches.parts).tolist()):
            ((patch, columns),) = skin.layout.by_patch(touches.taxels[[index]].indices)
            taxels = tuple(skin.layout.numbers[columns].tolist())
            contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch, taxels)))
            onsets.append(timed(lambda: len(names) > index))  # noqa: B023
            typed.publish(String(data=word))
            time.sleep(0.005)
            if index % 2 and index < WORDS:
                questions.append(timed(where.call_async(Where.Request(name=word)).done))
            contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch)))
            time.sleep(PAUSE if index >= WORDS - 1 else 0)
        known = rig.call_time(Where, "linguistic_mapping/where", name=word)
    yield f"the node, with {len(skin.layout)} taxels:"
    yield f"  topic, a touch's name at once after a new word: {_quantiles(onsets[1:WORDS:2])}; the goal is 20 ms"
    yield f"  topic, the same {PAUSE} s later: {_quantiles(onsets[WORDS:])}"
    yield f"  service, where, at once after a new word: {_quantiles(questions)}"
    yield f"  service, where, with no new word: {known:.1f} ms; the goal is 5 ms"
