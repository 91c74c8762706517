"""Maps: a triangle for three components and a square for two factors."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.charts.axes import Axis, nice_ticks
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.labels import shortened
from softcombi_gui.charts.marks import Line, Mark, Points, Text
from softcombi_gui.design.notation import number_text, recipe_text
from softcombi_gui.design.space import Space
from softcombi_gui.insight import maps
from softcombi_gui.insight.adjustable import adjustables_of
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.ingredients import along, distances, positions
from softcombi_gui.insight.maps import Plane
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.views.common import NO_MODEL, factor_label, factor_ticks, noise_warning
from softcombi_gui.insight.views.raster import PIXELS, ColourScale, between_points, line_weights
from softcombi_gui.insight.views.view import View
from softcombi_gui.jobs import Job, Progress

TITLE = "Maps"
HEIGHT = 3**0.5 / 2
CORNERS = np.array([(0.5, HEIGHT), (0, 0), (1, 0)])
CAPTION = (
    "Bright is better. The map fades where there is little data, and is blank where the design allows no recipe."
    " Coloured dots are results close to this slice of the design; small rings are the other results."
)
NEAREST = 40
MOST_TICKS = 16


def usual_factors(analysis: Analysis) -> Job[tuple[list[int], list[int]]]:
    """The three components and the two factors that are most worth a map; none where the design has too few."""
    observations = analysis.observations
    forecast = yield from analysis.forecast()
    if forecast is None:
        return [], []
    space = observations.space
    reference = yield from analysis.reference()
    amounts = np.where(space.mixed, reference, 0)
    fixed = space.low == space.high

    def precedence(column: int) -> tuple[float, ...]:
        """Conditions make the best square. Failing those, the main components do."""
        return fixed[column], space.mixed[column], space.is_choice[column], -amounts[column]

    def in_order(names: Iterable[str]) -> list[int]:
        return sorted((space.design.columns[name] for name in names if name in space.design.columns), key=precedence)

    ranked = in_order(adjustables_of(space))
    # Importance takes models of its own, so it is asked only to break a tie.
    if len(ranked) > 2 and precedence(ranked[1]) == precedence(ranked[2]):
        ranked = in_order((yield from analysis.importance())["factor"])
    two = sorted(ranked[:2], key=lambda column: (space.is_choice[column], space.is_choice[column] * space.high[column]))
    return maps.leading_three(observations, reference), two if len(two) == 2 else []


def maps_view(analysis: Analysis, three: Sequence[int], two: Sequence[int]) -> Job[View]:
    forecast = yield from analysis.forecast()
    if forecast is None:
        return View(TITLE, [NO_MODEL])
    observations = analysis.observations
    reference = yield from analysis.reference()
    charts = []
    findings = noise_warning(analysis)
    for columns, mapped, drawn in ((three, maps.ternary, _triangle), (two, maps.contour, _square)):
        yield Progress("Drawing the maps")
        if columns and len((plane := mapped(forecast, reference, list(columns))).recipes):
            charts.append(drawn(observations, plane))
            if analysis.findings.is_pattern:
                top = observations.aim.gain(plane.predicted.value).argmax()
                best = recipe_text(observations.design, plane.recipes[top])
                best += f", at {observations.aim.text(plane.predicted.value[top])}"
                findings.append(f"Best in the {'triangle' if len(columns) == 3 else 'square'}: {best}.")
    return View(TITLE, findings if charts else ["A map needs two factors that can change together."], charts)


def _scale(observations: Observations, plane: Plane) -> ColourScale:
    """The worst few per cent share one colour, which leaves more colours for the region that is of interest."""
    values = plane.predicted.value
    gains = observations.aim.gain(values)
    kept = values[gains >= np.quantile(gains, 0.08, method="lower")]
    return ColourScale(observations.aim, kept.min(), kept.max())


def _results(observations: Observations, plane: Plane, scale: ColourScale, places: Floats, shown: Flags) -> list[Mark]:
    """The measurements at their `places`, in colour where the rest of their recipe is like the plane's."""
    rows = observations.rows[shown]
    (x, y) = places[shown].T
    space = observations.space
    recipes = observations.history.recipes[rows]
    gaps = distances(positions(space, recipes), positions(space, plane.recipes)).min(axis=1)
    close = gaps <= np.clip(np.sort(gaps)[:NEAREST].max(initial=0), 0.05, 0.45) + 1e-6
    spots = pd.MultiIndex.from_arrays([x.round(2), y.round(2)])
    # Rings that would hide behind a dot stay selectable, but they are not drawn.
    hidden = ~close & (spots.isin(spots[close]) | spots.duplicated())
    far = ~close & ~hidden
    return [
        Points(x[hidden], y[hidden], "faint", "", rows[hidden], 0),
        Points(x[far], y[far], "faint", "", rows[far], 4, hollow=True),
        *scale.points(x[close], y[close], observations.values[rows[close]], rows[close]),
    ]


def _triangle(observations: Observations, plane: Plane) -> Chart:
    space = observations.space
    columns = plane.columns
    scale = _scale(observations, plane)
    pool = plane.base[columns].sum()
    least = plane.least
    free = (pool - least.sum()) or 1
    x, y = np.meshgrid((np.arange(PIXELS) + 0.5) / PIXELS, (np.arange(PIXELS) + 0.5) / PIXELS * HEIGHT)
    inside = y <= 2 * HEIGHT * np.minimum(x, 1 - x)
    layers = np.full((*x.shape, 2), np.nan)
    known = (plane.recipes[:, columns] - least) / free @ CORNERS
    wanted = np.column_stack([x[inside], y[inside]])
    reach = 0.6 * (max(_widest_step(space, column) for column in columns) / free + 1 / maps.DIVISIONS)
    layers[inside] = between_points(known, np.column_stack([plane.predicted.value, plane.support]), wanted, reach)
    amounts = observations.history.recipes[observations.rows][:, columns]
    sums = amounts.sum(axis=1, keepdims=True)
    parts = np.maximum(amounts * pool / np.where(sums > 0, sums, 1) - least, 0)
    places = parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-300) @ CORNERS
    names = [shortened(space.design.factors[column].name, 16) for column in columns]
    marks: list[Mark] = [
        scale.picture(layers[..., 0], layers[..., 1], 0, 0, 1, HEIGHT),
        *_rulers(names, least, free),
        *_results(observations, plane, scale, places, sums[:, 0] > 0),
        *scale.key(1.06, 0.32, HEIGHT - 0.32),
    ]
    unit = space.design.unit_of(space.design.factors[columns[0]].name)
    rest = plane.base.copy()
    rest[columns] = 0
    others = recipe_text(space.design, rest)
    caption = f"The three share {number_text(round(pool, 10))} {unit}".strip() + (
        f", with {others}." if others else "."
    )
    caption += f" Each edge counts the component at the corner to which its numbers rise. {CAPTION}"
    title = f"Predicted {observations.aim.label}: {' – '.join(names)}"
    axes = Axis("", -0.14, 1.26, []), Axis("", -0.11, HEIGHT + 0.1, [])
    return Chart(title, caption, *axes, marks, plane.frame(observations), equal_aspect=True)


def _rulers(names: list[str], least: Floats, free: float) -> list[Mark]:
    marks: list[Mark] = [Line(CORNERS[[0, 1, 2, 0], 0], CORNERS[[0, 1, 2, 0], 1], "faint", width=1.5)]
    beside = [((0.025, 0.01), 0), ((-0.025, 0.01), 1), ((0, -0.04), 0.5)]
    for turn, (name, (shift, across)) in enumerate(zip(names, beside, strict=True)):
        own, ahead, behind = np.roll(CORNERS, -turn, axis=0)
        marks.append(Text(own[0], own[1] + (0.055 if own[1] else -0.06), name, bold=True))
        for value, text in nice_ticks(least[turn] + 0.1 * free, least[turn] + 0.9 * free, 4):
            share = (value - least[turn]) / free
            x, y = (share * own + (1 - share) * np.array([behind, ahead])).T
            marks += [Line(x, y, "faint", width=1, opacity=0.45), Text(x[0] + shift[0], y[0] + shift[1], text, across)]
    return marks


def _widest_step(space: Space, column: int) -> float:
    factor = space.factors[column]
    listed = space.layout.levels[factor["first"] : factor["stop"]]
    return float((factor["step"] or np.diff(listed, prepend=0).max()) / factor["scale"])


def square_layers(space: Space, plane: Plane, scale: ColourScale, shown: Floats) -> tuple[list[Axis], list[Mark]]:
    """The two axes, and the picture and key of a value that is `shown` for each of the plane's recipes."""
    axes = []
    weights = []
    cells = []
    ends = []
    for side, column in enumerate(plane.columns):
        is_choice = space.is_choice[column]
        room = 0.5 / max(space.high[column], 1) if is_choice else 0.0
        knots = np.unique(along(space, column, maps.settings_of(space, column)))
        cells.append(np.searchsorted(knots, along(space, column, plane.recipes[:, column])))
        weights.append(line_weights(knots, np.linspace(-room, 1 + room, PIXELS), blend=not is_choice))
        ticks = factor_ticks(space, column, 22 if side else 12)
        ticks = ticks[:: -(-len(ticks) // (MOST_TICKS if side else 6))]
        axes.append(Axis(factor_label(space, column), -room - 0.03, 1 + room + (0.03 if side else 0.22), ticks))
        ends.append(room)
    grid = np.zeros((3, weights[1].shape[1], weights[0].shape[1]))
    grid[:, cells[1], cells[0]] = shown, plane.support, np.ones(len(plane.recipes))
    values, support, legal = weights[1] @ grid @ weights[0].T
    legal = np.where(legal > 0.5, legal, np.nan)
    picture = scale.picture(values / legal, support / legal, -ends[0], -ends[1], 1 + 2 * ends[0], 1 + 2 * ends[1])
    return axes, [picture, *scale.key(1.05 + ends[0], 0.05 - ends[1], 0.9 + 2 * ends[1])]


def _square(observations: Observations, plane: Plane) -> Chart:
    space = observations.space
    scale = _scale(observations, plane)
    axes, (picture, *key) = square_layers(space, plane, scale, plane.predicted.value)
    recipes = observations.history.recipes[observations.rows]
    places = np.column_stack([along(space, column, recipes[:, column]) for column in plane.columns])
    shown = np.abs(places - 0.5).max(axis=1) <= 0.53
    marks = [picture, *_results(observations, plane, scale, places, shown), *key]
    names = " – ".join(shortened(space.design.factors[column].name, 20) for column in plane.columns)
    caption = f"The rest is as in {recipe_text(space.design, plane.base)}, as far as the design allows. {CAPTION}"
    return Chart(
        f"Predicted {observations.aim.label}: {names}", caption, axes[0], axes[1], marks, plane.frame(observations)
    )
