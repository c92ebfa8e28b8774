"""Where a run's results go."""

import tempfile
import time
from pathlib import Path

from bodyrep.errors import SettingError


def results_folder(given: str, task: str) -> Path:
    """Without one `given`, a new one under out/, so that no run replaces another's results unasked."""
    folder = Path(given or "out").expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return folder if given else Path(tempfile.mkdtemp(prefix=time.strftime(f"{task}-%Y%m%d-%H%M%S-"), dir=folder))
    except OSError as error:
        raise SettingError(f"Cannot write results to {folder}: {error.strerror}.") from None
