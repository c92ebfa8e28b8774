"""Each finding of Hikita et al. (2008) as a numeric test. The paper gives no numbers, so the thresholds are ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Measures = Mapping[int, Mapping[str, float]]
"""By case, then by name."""


@dataclass(frozen=True)
class Finding:
    claim: str
    measure: str
    case: int
    against: int | None
    """The case by whose measure this one's is divided."""
    above: bool
    threshold: float

    @property
    def test(self) -> str:
        cases = f"case {self.case}" + (f" / case {self.against}" if self.against else "")
        return f"{self.measure}, {cases} {'>' if self.above else '<'} {self.threshold:g}"

    def value(self, measures: Measures) -> float:
        return measures[self.case][self.measure] / (measures[self.against][self.measure] if self.against else 1)

    def judge(self, runs: Sequence[Measures]) -> dict[str, object]:
        """It reproduces if the median over the seeds passes, and is fragile if some seeds do not."""
        values = np.array([self.value(measures) for measures in runs])
        *passes, holds = (np.append(values, np.median(values)) > self.threshold) == self.above
        return {
            "finding": self.claim,
            "test": self.test,
            "median": float(np.median(values)),
            "range": [float(values.min()), float(values.max())],
            "seeds": f"{sum(passes)}/{len(passes)}",
            "verdict": "reproduces" if all(passes) else "fragile" if holds else "does not reproduce",
        }


FINDINGS = (
    Finding("1: the field peaks at the hand", "peak error", 1, None, False, 8),
    Finding("1: it gathers there", "hand", 1, None, True, 0.33),
    Finding("2: tighter with a hidden target", "R", 2, 1, False, 0.97),
    Finding("3: along the arm, with motion alone", "forearm", 3, 1, True, 1.2),
    Finding("4: but not without motion", "forearm", 4, 3, False, 0.8),
    Finding("5: false links to fixed targets", "fixed targets", 5, 1, True, 1.5),
    Finding("6: over the tool", "tool", 6, 1, True, 2),
    Finding("6: R falls less", "R", 6, 1, True, 1.02),
    Finding("7: not over the tool, without touch", "tool", 7, 6, False, 0.8),
)
