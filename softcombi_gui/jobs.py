"""Long work as generators: each yield reports progress and is a place to cancel."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias, TypeVar, cast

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
    with closing(job):
        while True:
            try:
                progress = next(job)
            except StopIteration as finished:
                return cast(T, finished.value)
            if watch:
                watch(progress)


def map_progress(job: Job[T], tell: Callable[[Progress], Progress]) -> Job[T]:
    """The same job with each progress reworded, to make it one part of a longer job."""
    with closing(job):
        while True:
            try:
                progress = next(job)
            except StopIteration as finished:
                return cast(T, finished.value)
            yield tell(progress)


def remembered(slot: list[T], job: Callable[[], Job[T]]) -> Job[T]:
    """What is in the slot, or else the job's result, which is put there. A job that is cancelled leaves it empty.

    A job cannot be cached itself, but a function that returns an empty list for each key can.
    """
    if not slot:
        slot.append((yield from job()))
    return slot[0]
