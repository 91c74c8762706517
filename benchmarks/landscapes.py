"""Made-up problems, each awkward in its own way. Every seed draws another landscape of the same kind."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.periodic import PLACES
from softcombi_gui.rehearsal.labs import Lab, lab_for

THIRTY = "Li Na K Cs Mg Ca Sr Ba Y La Ti Zr V Nb Cr Mo W Mn Re Fe Ru Co Rh Ni Pd Pt Cu Ag Zn Sn".split()  # noqa: SIM905


@dataclass(frozen=True)
class Problem:
    about: str
    lab: Callable[[np.random.Generator], Lab]
    size: int
    generations: int


class SlipperyLab(Lab):
    """One result in twenty is wrong by a factor of up to three, either way."""

    def measure(self, recipes, rng):
        values = super().measure(recipes, rng)
        return values * np.where(rng.random(values.shape) < 0.05, 3 ** rng.uniform(-1, 1, values.shape), 1)


def lab_of(body, truth, noise=0.03, kind=Lab):
    design = parse_design(
        f'<design>{body}<response name="Yield"/><objective goal="maximize" formula="Yield"/></design>'
    )
    return kind(design, lambda recipes: truth(recipes)[:, None], noise)


def elements(names, low=0, high=100, step=1):
    return "".join(f'<element name="{name}" min="{low}" max="{high}" step="{step}"/>' for name in names)


def mixture(count):
    return f'<compound name="Mix">{elements(f"M{n}" for n in range(count))}</compound>'


def settings(count):
    return f'<condition name="Process">{elements(f"C{n}" for n in range(count))}</condition>'


def hills(centres, widths, heights):
    return lambda x: np.exp(-(((x[:, None] / 100 - centres) / widths) ** 2).sum(axis=2)) @ heights


def mixed_hills(rng, count):
    return hills(rng.dirichlet(np.full(count, 0.8), 4), rng.uniform(0.2, 0.6, (4, count)), [30, 20, 15, 10])


def noisy(rng):
    return lab_of(mixture(6), mixed_hills(rng, 6), 0.1)


def outliers(rng):
    return lab_of(mixture(6), mixed_hills(rng, 6), kind=SlipperyLab)


def cliff(rng):
    smooth, edge = mixed_hills(rng, 4), rng.uniform(45, 85)
    return lab_of(
        mixture(4) + settings(1),
        lambda x: (2 + smooth(x[:, :4])) * np.where(x[:, 4] < edge, np.exp((x[:, 4] - edge) / 40), 0.15),
    )


def irrelevant(rng):
    matter = rng.choice(12, 4, replace=False)
    smooth = hills(rng.uniform(0.1, 0.9, (3, 4)), rng.uniform(0.25, 0.6, (3, 4)), [30, 20, 12])
    return lab_of(settings(12), lambda x: smooth(x[:, matter]))


def thirty(rng, periodic=True):
    """A volcano in a mean property, with a promoter. Neighbours in the periodic table are alike only if `periodic`."""
    places = np.array([PLACES[symbol] for symbol in THIRTY]) / (2.5, 5)
    alike = np.exp(-((places[:, None] - places) ** 2).sum(axis=2)) * periodic * 0.7
    np.fill_diagonal(alike, 1)
    binding, activity, promotion = rng.multivariate_normal(np.zeros(30), alike, 3)

    def truth(recipes):
        x = recipes / 100
        return 10 * np.exp(0.5 * x @ activity - (x @ binding) ** 2 + 0.25 * (x / (x + 0.1)) @ promotion)

    return lab_of(
        f'<compound name="Mix" select-min="2" select="4">{elements(THIRTY, 5, 95, 5)}</compound>', truth, 0.05
    )


def options(rng):
    counts = (14, 6, 5)
    body = "".join(
        f'<choice name="Choice {c}">' + "".join(f'<option name="Option {n}"/>' for n in range(count)) + "</choice>"
        for c, count in enumerate(counts)
    )
    first, second, third = (rng.normal(0, spread, count) for spread, count in zip((1.2, 0.7, 0.5), counts, strict=True))
    pair, warmth = rng.normal(0, 0.6, counts[:2]), rng.uniform(0, 100, counts[0])

    def truth(recipes):
        a, b, c = recipes[:, :3].astype(int).T
        return 100 / (
            1 + np.exp(1.5 - first[a] - second[b] - third[c] - pair[a, b] + ((recipes[:, 3] - warmth[a]) / 60) ** 2)
        )

    return lab_of(f'<condition name="Reaction">{body}{elements(["Heat"], step=25)}</condition>', truth)


PROBLEMS = {
    "noisy": Problem("6 components, 10% noise", noisy, 16, 6),
    "outliers": Problem("6 components, 5% of results wrong", outliers, 16, 6),
    "cliff": Problem("the best lies at the edge of a collapse", cliff, 12, 7),
    "irrelevant": Problem("8 of 12 conditions do nothing", irrelevant, 16, 6),
    "thirty": Problem("2 to 4 of 30 elements, neighbours alike", thirty, 24, 6),
    "thirty-unlike": Problem("the same, neighbours unrelated", lambda rng: thirty(rng, periodic=False), 24, 6),
    "options": Problem("three choices and a temperature", options, 10, 6),
    "fours": Problem("5 components, generations of 4", lambda rng: lab_of(mixture(5), mixed_hills(rng, 5)), 4, 12),
    "plates": Problem("10 components, generations of 96", lambda rng: lab_of(mixture(10), mixed_hills(rng, 10)), 96, 3),
    "gold": Problem("the nested example", lambda rng: lab_for("gold"), 24, 6),
    "odhe": Problem("the example with up to 4 of 13 elements", lambda rng: lab_for("odhe"), 24, 6),
}
