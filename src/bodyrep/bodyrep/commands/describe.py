"""`bodyrep info` and `bodyrep report`: a stored model in words and in pictures."""

from pathlib import Path

import numpy as np

from bodyrep import storage
from bodyrep.errors import SettingError
from bodyrep.report.model_pictures import model_sections, stored_fields
from bodyrep.report.page import Section, write_page
from bodyrep.schema.body_schema import BodySchema
from bodyrep.settings import NamingSettings


def info(model: Path) -> None:
    for name, value in _described(model, drawn=False)[0].items():
        print(f"{name + ':':8} {value}")


def report(model: Path, out: Path | None) -> None:
    facts, sections = _described(model, drawn=True)
    page = model.with_suffix(".html") if out is None else out if out.suffix == ".html" else out / "report.html"
    try:
        page.parent.mkdir(parents=True, exist_ok=True)
        write_page(page, model.name, facts, sections)
    except OSError as error:
        raise SettingError(f"Cannot write {page}: {error.strerror}.") from None
    print(f"Open {page}")


def radius_percent(schema: BodySchema) -> float | None:
    """The working end's median radius, at the postures learned from. None if it answers at fewer than half."""
    fields = stored_fields(schema, schema.settings.working_part)
    radii = [100 * field.radius / field.size[0] for field in fields if field]
    return float(np.median(radii)) if 2 * len(radii) > len(fields) else None


def body_facts(schema: BodySchema, radius: float | None) -> dict[str, str]:
    return {
        "method": schema.settings.method,
        "frames": "{}x{}".format(*schema.size) if schema.size else "none seen",
        "joints": ", ".join(schema.space.moving) or "none has moved",
        "touches": ", ".join(f"{part} {count}" for part, count in schema.touches.items()) or "none",
        "radius": "no field yet" if radius is None else f"{radius:.1f}% of the width",
    }


def _described(model: Path, drawn: bool) -> tuple[dict[str, str], list[Section]]:
    if storage.read(model, header_only=True)[0]["format"] == storage.BODY_MODEL:
        schema = BodySchema.load(model)
        return body_facts(schema, radius_percent(schema)), model_sections(schema) if drawn else []
    from bodyrep.naming.namer import Namer  # It brings much of SciPy, which is slow to import.
    from bodyrep.report.skin_section import skin_section

    namer = Namer.load(model, NamingSettings())
    facts = {
        "touches": f"{len(namer.worded)} with words and {len(namer.wordless)} without",
        "patches": ", ".join(namer.layout.patch_names) or "none",
        "names": ", ".join(namer.mapper.names_ if namer.worded else []) or "none",
    }
    return facts, [skin_section(namer.named_skin())] if drawn else []
