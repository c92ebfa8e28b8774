"""A progress bar that a log file can bear."""

import sys

from tqdm import tqdm


def progress_bar(touches: int, title: str) -> tqdm:
    return tqdm(desc=title, total=touches, unit=" touches", mininterval=0.5 if sys.stderr.isatty() else 10)
