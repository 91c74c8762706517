"""Long work as generators: each yield reports progress and is a place to cancel."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """A snapshot of a job. It crosses threads, so `detail` is never changed afterwards."""

    stage: str  # in the user's words, such as "Training the model"
    done: int = 0
    total: int = 0  # 0 when unknown
    detail: object = None  # something to plot, such as a `SearchStep`


Job: TypeAlias = Generator[Progress, None, T]


def drain(job: Job[T], watch: Callable[[Progress], object] | None = None) -> T:
    """Run a job to its end and return its result."""
    try:
        while True:
            try:
                progress = next(job)
            except StopIteration as finished:
                result: T = finished.value
                return result
            if watch:
                watch(progress)
    finally:
        job.close()
