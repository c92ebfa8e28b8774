"""Plays the other end of YARP ports for a test, with the plain bindings and none of our code.

It takes one JSON command a line, and answers each with one line.
"""

import ctypes
import json
import os
import sys

import numpy as np
import yarp

yarp.Network.init()
ports = {}


def open_port(name, kind="Bottle", source=None):
    ports[name] = getattr(yarp, f"BufferedPort{kind}")()
    return ports[name].open(name) and (source is None or yarp.Network.connect(source, name))


def connected(name):
    return ports[name].getOutputCount() + ports[name].getInputCount() > 0


def write(name, content, stamp=None):
    message = ports[name].prepare()
    if isinstance(content, str):
        message.fromString(content)
    elif isinstance(content, list):
        message.resize(len(content))
        for index, value in enumerate(content):
            message.set(index, value)
    else:
        message.resize(content["width"], content["height"])
        pixels = np.random.default_rng(0).integers(0, 256, (content["height"], content["width"], 3), np.uint8)
        for index, row in enumerate(pixels):
            ctypes.memmove(int(message.getRow(index)), row.tobytes(), row.size)
    if stamp:
        ports[name].setEnvelope(yarp.Stamp(1, stamp))
    ports[name].writeStrict()
    ports[name].waitForWrite()


def read(name):
    """The text, and the wire's type codes of the first item's parts, by which iCub's own readers go."""
    if (bottle := ports[name].read(False)) is None:
        return None
    first = bottle.get(0).asList()
    return bottle.toString(), [first.get(index).getCode() for index in range(first.size())] if first else []


for line in sys.stdin:
    command, *arguments = json.loads(line)
    print(json.dumps(globals()[command](*arguments)), flush=True)
os._exit(0)
