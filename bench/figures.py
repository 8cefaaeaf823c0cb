"""Measured figures, their targets, and the rows of the Markdown table."""

import math
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

OURS = "dbParallel"
HEADER = "| Work | Result | Target | dbParallel | Beside it |\n|---|---|---|--:|---|"

Samples = Sequence[float]


def timed(work: Callable[[], object]) -> float:
    """The seconds that the call takes."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _number(value: float) -> str:
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def _median_and_spread(samples: Samples, unit: str) -> str:
    spread = f" ({_number(min(samples))} to {_number(max(samples))})" if len(samples) > 1 else ""
    return f"{_number(statistics.median(samples))} {unit}{spread}"


@dataclass(frozen=True)
class Target:
    """Bounds our median: as it is, or as a multiple of the highest median among `rivals`, or a margin over it.

    Several rivals are always the queues.
    """

    at_least: float = 0
    at_most: float = math.inf
    rivals: Sequence[str] = ()
    is_margin: bool = False

    def judge(self, figures: Mapping[str, Samples], unit: str) -> tuple[str, str]:
        """The target in words, and the result."""
        bound = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        value = statistics.median(figures[OURS])
        if not self.rivals:
            return f"{bound} {unit}", self._verdict(value)
        rival = self.rivals[0] if len(self.rivals) == 1 else "the faster queue"
        if not figures.keys() >= set(self.rivals):
            return f"{bound} × {rival}", "not measured"
        theirs = max(statistics.median(figures[name]) for name in self.rivals)
        if self.is_margin:
            return f"{bound} {unit} more than {rival}", f"{value - theirs:+.2f} {self._verdict(value - theirs)}"
        value /= theirs
        return f"{bound} × {rival}", f"**{value:.{2 if value >= 0.1 else 4}f} ×** {self._verdict(value)}"

    def _verdict(self, value: float) -> str:
        return "met" if self.at_least <= value <= self.at_most else "missed"


@dataclass(frozen=True)
class Row:
    """One figure, with each contender's samples."""

    work: str
    unit: str
    figures: Mapping[str, Samples]
    targets: Sequence[Target] = field(default_factory=list)

    def __str__(self) -> str:
        texts = {name: _median_and_spread(samples, self.unit) for name, samples in self.figures.items()}
        ours = texts.pop(OURS)
        judged = [target.judge(self.figures, self.unit) for target in self.targets]
        columns = (
            [result for _, result in judged],
            [wording for wording, _ in judged],
            [ours],
            [f"{name}: {text}" for name, text in texts.items()],
        )
        return "| " + " | ".join([self.work, *map("<br>".join, columns)]) + " |"
