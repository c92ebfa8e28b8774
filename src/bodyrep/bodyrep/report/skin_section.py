"""A report's section on the named skin."""

from collections.abc import Collection

from bodyrep.report.page import Section
from bodyrep.report.skin_drawing import NamedSkin, skin_picture

WIDTH = 900


def skin_section(skin: NamedSkin, lit: Collection[tuple[str, int]] = (), title: str = "The skin") -> Section:
    text = "Each square is a taxel, in the order of its patch's numbers and in the colour of its name. Grey has none."
    picture = skin_picture(skin, lit, WIDTH)
    return Section(title, text + " The answer is in yellow." * bool(lit), picture)
