import numpy as np
import pytest

from softcombi_gui.design.formula import Formula
from softcombi_gui.errors import SoftCombiError

VALUES = {"a": np.array([4.0]), "C2 yield": np.array([3.0]), "yield": np.array([2.0]), "µ": np.array([5.0])}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("a * [C2 yield] / 100", 0.12),
        ("-a ** 2 + 1e1", -6),
        ("2 ** 3 ** 2 / a", 128),
        ("max(a, 1, µ) - min(a, yield)", 3),
        ("sqrt(a) * abs(-3) + log(exp(a))", 10),
        ("007 + a", 11),
    ],
)
def test_arithmetic(text, answer):
    assert Formula(text)(VALUES) == pytest.approx(answer)


def test_what_is_undefined_is_nan():
    assert np.isnan(Formula("1 / (a - 4)")(VALUES))
    assert np.isnan(Formula("a ** a ** a ** a ** a")(VALUES))


@pytest.mark.parametrize(
    "text",
    [
        "a.__class__",
        "open(a)",
        "a ^ 2",
        "a +",
        "a, a",
        "log(a, 2)",
        "max(*a)",
        "a a",
        "'a'",
        "a * 9**9**9",
        "-" * 9000 + "a",
        "",
    ],
    ids=lambda text: text[:12],
)
def test_anything_else_is_refused(text):
    with pytest.raises(SoftCombiError):
        Formula(text)
