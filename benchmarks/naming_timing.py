"""The speed of word learning, through the library, the topics and the service."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import rclpy
from bodyrep_msgs import msg
from bodyrep_msgs.srv import Where
from scipy import sparse
from std_msgs.msg import String

from bodyrep import WordMapper
from bodyrep.experiments.word_trials import own_homunculus, paper_skin
from bodyrep.naming.published import mixture
from bodyrep.touch.contact import Contact
from bodyrep_nodes.demo.health import HealthWatcher
from bodyrep_nodes.demo.spinner import Spinner
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import Runner
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node_plan import NodePlan
from library_timing import milliseconds

SEED, NOISE = 400, 0.3
WORDS = 200
PATIENCE = 60  # [s]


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


def naming_graph() -> Iterator[str]:
    isolation, skin = Isolation(), paper_skin(SEED, NOISE)
    with tempfile.TemporaryDirectory() as folder, Runner(isolation.environment, Path(folder)) as runner:
        os.environ.update(isolation.environment, ROS_LOG_DIR=folder)
        rclpy.init()
        node, names = HealthWatcher("benchmark"), list[msg.TouchName]()
        spinner = Spinner(node, runner)
        node.create_subscription(msg.TouchName, "touch_name", names.append, 10)
        contacts, typed = node.create_publisher(msg.Contact, "contact", 10), node.create_publisher(String, "words", 10)
        where = node.create_client(Where, "linguistic_mapping/where")
        parameters = {"layout": ["paper"], "model": f"{folder}/names.npz"}
        runner.start_nodes([NodePlan("linguistic_mapping", "linguistic_mapping", parameters)])
        spinner.await_nodes(["linguistic_mapping"])
        spinner.until(lambda: False, 1)

        def timed(done: Callable[[], bool]) -> float:
            return milliseconds(spinner.until, done, PATIENCE)

        touches, onsets, questions = skin.touch(WORDS), [], []
        for index, word in enumerate(skin.words(touches.parts).tolist()):
            ((patch, columns),) = skin.layout.by_patch(touches.taxels[[index]].indices)
            taxels = tuple(skin.layout.numbers[columns].tolist())
            contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch, taxels)))
            onsets.append(timed(lambda: len(names) > index))  # noqa: B023
            typed.publish(String(data=word))
            time.sleep(0.005)
            if index % 2:
                questions.append(timed(where.call_async(Where.Request(name=word)).done))
            contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch)))
        rclpy.shutdown()
    yield f"topic, a touch's name just after a new word: {_quantiles(onsets[1::2])}"
    yield f"topic, a touch's name with no new word: {_quantiles(onsets[2::2])}"
    yield f"service, where, just after a new word: {_quantiles(questions)}"
