"""What every experiment shares: its folder, its summary, and runs spread over the cores."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

from bodyrep.declarations import Settings

S = TypeVar("S", bound=Settings)
Plan = TypeVar("Plan")
Result = TypeVar("Result")


def conduct(run: Callable[[S, Path], dict[str, Any]], settings: S, out: Path) -> None:
    summary = {"settings": vars(settings), **run(settings, out)}
    (out / "summary.json").write_text(json.dumps(summary, indent=1) + "\n")
    print(f"The figures and summary.json are in {out}")


def in_parallel(work: Callable[[Plan], Result], planned: Sequence[Plan], jobs: int) -> list[Result]:
    os.environ.setdefault("LP_NUM_THREADS", "0")  # Each core has a run already, so Mesa needs no threads of its own.
    running = Parallel(jobs or -1, return_as="generator")(delayed(work)(plan) for plan in planned)
    return list(tqdm(running, total=len(planned), unit=" runs", mininterval=2, disable=not planned))
