"""What if: where a recipe would stand among the results."""

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Band, Line, Mark, Points
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.whatif import WhatIf

MOST_POINTS = 200


def standing_chart(observations: Observations, forecast: Forecast, trial: WhatIf) -> Chart:
    aim = observations.aim
    expected = trial.predictions.get(aim.name) or forecast.interval(trial.recipe[None])
    ranked = observations.rows[np.argsort(-aim.gain(observations.values[observations.rows]), kind="stable")]
    places = np.unique(np.linspace(0, len(ranked) - 1, MOST_POINTS).astype(int))
    rows = ranked[places]
    ends = np.array([0, len(ranked) + 1.0])
    value, low, high = (np.repeat(part, 2) for part in expected)
    marks: list[Mark] = [
        Band(ends, low, high, "predicted"),
        Line(ends, value, "predicted", "This recipe, predicted"),
        Points(places + 1.0, observations.values[rows], "measured", "Measured", rows, 5),
    ]
    data = pd.DataFrame(
        {"id": observations.history.ids[rows], "rank": places + 1, "measured": observations.values[rows]}
    )
    axes = Axis("Results, best first", ends[0], ends[1], []), Axis.around(aim.label, observations.values, value)
    return Chart("Where it would stand", "The band is the 90% interval of the prediction.", *axes, marks, data)
