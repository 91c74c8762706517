"""Made-up laboratories for three catalysts. The trends are a chemist's commonplaces; the numbers are invented."""

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.rehearsal.equations import Columns

# Support: how well it supplies oxygen, the temperature (°C) from which gold sinters on it, and its best method.
_SUPPORTS = {
    "CeO2": (1.0, 470, "Co-precipitation"),
    "γ-Al2O3": (0.45, 500, "Deposition"),
    "Charcoal": (0.2, 300, "Impregnation"),
    "SiO2": (0.15, 380, "Impregnation"),
    "ZrO2": (0.6, 480, "Co-precipitation"),
    "TiO2": (0.9, 400, "Deposition"),
}
# What a full trace of each noble metal adds to the rates at which CO and hydrogen burn.
_TRACES = {"Rh": (0.25, 0.3), "Pt": (0.7, 0.5), "Pd": (0.3, 1.6), "Ru": (0.45, 0.15)}


def gold(recipes: Columns) -> dict[str, Floats]:
    """CO burns where small gold particles meet a reducible oxide; hydrogen competes for the oxygen."""
    calcination = recipes["Calcination"]
    method = recipes["Method"]
    carrier = sum(recipes[name] for name in _SUPPORTS)
    supply = np.zeros(len(calcination))
    sintering = np.zeros(len(calcination))
    method_match = np.zeros(len(calcination))
    for name, (oxygen, stable, best_method) in _SUPPORTS.items():
        share = recipes[name] / np.maximum(carrier, 1e-9)
        supply += share * oxygen
        sintering += share * _sigmoid(calcination, stable, 45)
        method_match += share * np.where(method == best_method, 1, 0.65)
    # Impregnation leaves chloride, which poisons the gold until heat or an alkali takes it away.
    alkali = recipes["Na"] + 1.8 * recipes["Li"]
    chloride = (method == "Impregnation") * (1 - _sigmoid(calcination, 400, 50)) * np.exp(-alkali / 4)
    perimeter = (
        recipes["Au"] * carrier / 2500 * _sigmoid(calcination, 230, 35) * (1 - 0.85 * sintering) * (1 - 0.7 * chloride)
    )
    supply = supply + _volcano(recipes["Fe"], 9) * (0.5 + 0.5 * supply) + 0.35 * _volcano(recipes["Ni"], 6)
    co_boost = 1 + sum(recipes[name] / 0.03 * boost for name, (boost, _) in _TRACES.items())
    hydrogen_boost = 1 + sum(recipes[name] / 0.03 * boost for name, (_, boost) in _TRACES.items())
    rate = 1.9 * perimeter * supply * method_match * co_boost * np.exp(-((alkali / 16) ** 2))
    waste = (0.35 + 0.5 * sintering + recipes["Ni"] / 30) * hydrogen_boost * (1 - 0.6 * _volcano(alkali, 4))
    return {"Conversion": 100 * -np.expm1(-rate), "Selectivity": 100 / (1 + waste)}


def ti_silicate(recipes: Columns) -> dict[str, Floats]:
    """Isolated titanium in well-ordered pores makes the epoxide; titania clusters and acid silanols open it."""
    template, salt, base, titanium = (recipes[name] for name in ("CTMA", "TMA", "OH", "Ti"))
    # The mesophase needs enough micelles, and a charge on the silica that matches theirs.
    order = _sigmoid(template, 0.09, 0.025) * np.exp(-(((base - 0.16 - 0.35 * template - 0.12 * salt) / 0.16) ** 2))
    order = order * (1 - 0.55 * _sigmoid(template, 0.32, 0.04))
    capacity = 0.012 + 0.04 * order * (0.6 + 0.4 * _volcano(salt, 0.25))
    isolated = capacity * np.tanh(titanium / capacity)
    clustered = titanium - isolated
    rate = 48 * isolated * (0.15 + 0.85 * order) * np.exp(-6 * clustered)
    return {"Conversion": 100 * -np.expm1(-rate), "Selectivity": 98 / (1 + 3.5 * clustered + 0.3 * (1 - order))}


# Element: how fast its oxide activates ethane, and how readily it burns the ethene.
_OXIDES = {
    "Ga": (0.25, 0.6),
    "Cu": (0.7, 3.5),
    "P": (0.02, 0.2),
    "Mn": (0.8, 2.8),
    "Mo": (0.15, 0.45),
    "W": (0.08, 0.4),
    "Sn": (0.2, 1.1),
    "Cr": (0.9, 1.8),
    "Co": (0.85, 2.2),
    "Zr": (0.1, 1.0),
    "Ca": (0.04, 0.9),
    "La": (0.2, 1.4),
    "Au": (0.1, 2.0),
}
# Mixed phases: the metal fractions of each, and the same two properties.
_PHASES = (
    ({"Cr": 0.4, "Mo": 0.6}, 1.1, 0.35),
    ({"Co": 0.5, "W": 0.5}, 0.8, 0.4),
    ({"Mn": 0.6, "P": 0.4}, 0.5, 0.35),
    ({"Ga": 0.3, "Zr": 0.7}, 0.6, 0.5),
    ({"La": 0.5, "Mn": 0.5}, 1.5, 3.2),
    ({"Co": 0.3, "Cr": 0.3, "Sn": 0.4}, 1.7, 0.4),
)


def odhe(recipes: Columns) -> dict[str, Floats]:
    """Some elements combine into mixed phases that beat their plain oxides; a little W or P caps the burning sites."""
    free = {name: recipes[name] / 100 for name in _OXIDES}
    rate = 0.0
    burning = 0.0
    for composition, activity, burn in reversed(_PHASES):
        formed = 0.9 * np.min([free[name] / share for name, share in composition.items()], axis=0)
        free |= {name: free[name] - formed * share for name, share in composition.items()}
        rate = rate + formed * activity
        burning = burning + formed * activity * burn
    for name, (activity, burn) in _OXIDES.items():
        rate = rate + free[name] * activity
        burning = burning + free[name] * activity * burn
    capped = 1 - 0.5 * _volcano(recipes["W"] + recipes["P"], 10)
    conversion = -np.expm1(-0.45 * rate)
    loss = capped * burning / np.maximum(rate, 1e-9) * (0.6 + 1.5 * conversion)
    return {"Conversion": 100 * conversion, "Selectivity": 100 / (1 + loss)}


def methanol(recipes: Columns) -> dict[str, Floats]:
    """Copper works where it touches ZnO, and sinters when calcined hot. Heat speeds it up, and favours CO."""
    copper = recipes["Cu"]
    calcination = recipes["Calcination"]
    temperature = recipes["Temperature"]
    zirconium = _volcano(recipes["Zr"], 2)
    gallium = _volcano(recipes["Ga"], 1.25)
    spacers = 0.6 * zirconium + 0.4 * _volcano(recipes["Mg"], 0.75)
    sintered = _sigmoid(calcination + 4 * copper - 60 * spacers, 470, 35)
    surface = 8 * _volcano(copper, 10) * _sigmoid(calcination, 290, 25) * (1 - 0.75 * sintered)
    contact = 0.3 + 0.7 * _volcano(recipes["ZnO"] / copper, 0.5)
    promotion = 1 + 0.25 * zirconium + 0.2 * gallium + 0.25 * zirconium * gallium + 0.6 * recipes["Pd"]
    rate = 0.1 * surface * contact * promotion * np.exp((temperature - 240) / 32)
    equilibrium = 26 - 0.1 * (temperature - 240)
    shift = 0.75 * np.exp((temperature - 240) / 24) * (1 + 0.8 * recipes["Pd"])
    shift = shift / (0.5 + 0.5 * contact + 0.5 * gallium + 0.3 * _volcano(recipes["Ce"], 1.5))
    return {"Conversion": -equilibrium * np.expm1(-rate), "Selectivity": 100 / (1 + shift)}


def _sigmoid(value: Floats, middle: float, width: float) -> Floats:
    """A smooth step from 0 to 1."""
    return np.asarray(0.5 + 0.5 * np.tanh((value - middle) / (2 * width)))


def _volcano(amount: Floats, best: float) -> Floats:
    """0 with none, 1 at the best amount, and falling away beyond it."""
    return np.asarray(3 * (amount / best) / (2 + (amount / best) ** 3))
