"""The naming nodes as separate processes."""

import array
import itertools
import time

import numpy as np
from bodyrep_msgs import msg
from bodyrep_msgs.srv import Where
from scipy.io import wavfile
from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray, String
from std_srvs.srv import Trigger

from bodyrep.experiments.word_trials import paper_skin
from bodyrep.report.drawing import FIELD_COLOUR
from bodyrep.touch.contact import Contact
from bodyrep_nodes.support import conversions
from voices import RATE, in_noise, needs_speech, spoken

MAPPING = "linguistic_mapping"


def test_the_generator_teaches_the_mapping_which_answers_and_survives_a_kill(graph, tmp_path):
    names, truths = graph.record(msg.TouchName, "touch_name"), graph.record(msg.TouchName, "sim/true_name")
    answers, pictures = graph.record(String, "answer"), graph.record(Image, "inspector/skin")
    graph.start(
        linguistic_mapping={"layout": ["paper"], "model": str(tmp_path / "names.npz"), "autosave": 0.5}, inspector={}
    )
    graph.start(
        skin_contact_generator={
            "rate": 100,
            "duration": 0.02,
            "pause": 0.01,
            "touches": 260,
            "named": 200,
            "noise": 0.2,
            "seed": 320,
        }
    )
    graph.until(
        lambda: truths and names and len(truths) > 200 and graph.facts("skin_contact_generator")["touches"] == "260"
    )
    graph.until(lambda: names[-1].header == truths[-1].header)
    assert np.mean([ours.name == true.name for ours, true in zip(names[-60:], truths[-60:], strict=True)]) > 0.9

    words, bad = graph.publisher(String, "words"), graph.publisher(msg.Utterance, "utterance")
    bad.publish(msg.Utterance(texts=["a", "b"], confidences=[0.5]))
    graph.until(lambda: "2 texts but 1 confidences" in graph.health[MAPPING].message)
    words.publish(String(data="Where is my forearm?"))
    graph.until(
        lambda: answers and pictures and (conversions.image_from_ros(pictures[-1]) == FIELD_COLOUR).all(axis=2).any()
    )
    assert answers[0].data == "My forearm is here, on 230 taxels of the patch right forearm."

    learned = graph.facts(MAPPING)["touches with words"]
    graph.runner.processes[MAPPING].kill()
    graph.until(lambda: graph.facts(MAPPING)["contacts"] == "0")
    assert graph.facts(MAPPING)["touches with words"] == learned
    place = graph.call(Where, f"{MAPPING}/where", name="forearm").place
    assert [(each.patch, len(each.taxels)) for each in place.skin] == [
        ("right_forearm", 230)
    ] and place.confidence > 0.9
    assert graph.call(Trigger, f"{MAPPING}/reset").success and (tmp_path / "names.previous1.npz").exists()
    assert graph.call(Where, f"{MAPPING}/where", name="forearm").message == "I don't know."


@needs_speech
def test_speech_in_three_voices_at_10_decibels_teaches_the_names(graph, tmp_path):
    names, utterances = graph.record(msg.TouchName, "touch_name"), graph.record(msg.Utterance, "utterance")
    answers = graph.record(String, "answer")
    graph.start(
        speech={}, linguistic_mapping={"layout": ["paper"], "window": 0.05, "model": str(tmp_path / "names.npz")}
    )
    contacts, audio = graph.publisher(msg.Contact, "contact"), graph.publisher(Int16MultiArray, "audio")
    graph.until(lambda: graph.node.count_subscribers("utterance") == 2)
    skin, rng = paper_skin(321), np.random.default_rng(321)

    def press(touches, index, sound=None):
        ((patch, columns),), count = skin.layout.by_patch(touches.taxels[[index]].indices), len(names)
        contacts.publish(
            conversions.contact_to_ros(Contact(time.time(), patch, tuple(skin.layout.numbers[columns].tolist())))
        )
        graph.until(lambda: len(names) > count)
        if sound is not None:
            audio.publish(Int16MultiArray())
            count, deadline = len(utterances), time.monotonic() + 1
            audio.publish(Int16MultiArray(data=array.array("h", (32767 * sound).astype("i2").tobytes())))
            graph.until(lambda: len(utterances) > count or time.monotonic() > deadline)
        contacts.publish(conversions.contact_to_ros(Contact(time.time(), patch)))
        return names[-1].name

    taught, fresh = skin.touch(2000), skin.touch(400)
    for turn, (voice, opening) in enumerate(
        itertools.product(("awb", "rms", "slt"), ("", "this is your ", "your ", "here is your "))
    ):
        for part in skin.names:
            press(taught, np.flatnonzero(taught.parts == part)[turn], in_noise(spoken(opening + part, voice), 10, rng))
    assert any(len(each.texts) > 1 for each in utterances)
    assert np.mean([press(fresh, index) == part for index, part in enumerate(fresh.parts)]) >= 0.95

    wavfile.write(tmp_path / "question.wav", RATE, spoken("where is my thumb", "rms"))
    assert "No such file" in graph.set("speech", "files", [str(tmp_path / "absent.wav")]).reason
    assert graph.set("speech", "files", [str(tmp_path / "question.wav")]).successful
    graph.until(lambda: answers and answers[-1].data.startswith("My thumb is here"))
