"""One self-contained HTML page of figures."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
import numpy as np
from PIL import Image

if TYPE_CHECKING:  # It is slow to import, and a page of plain pictures does without.
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    figure: "Figure | np.ndarray"

    @property
    def source(self) -> str:
        png = io.BytesIO()
        if isinstance(self.figure, np.ndarray):
            Image.fromarray(self.figure).save(png, "png", compress_level=2)
        else:
            self.figure.savefig(png, format="png")
        return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


def write_page(path: Path, title: str, facts: Mapping[str, str], sections: Sequence[Section]) -> None:
    pages = jinja2.Environment(loader=jinja2.PackageLoader("bodyrep.report", "."), autoescape=True)
    path.write_text(pages.get_template("page.html").render(title=title, facts=facts, sections=sections), "utf-8")
