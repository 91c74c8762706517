"""A small campaign with one of everything, for the tests of the campaign, the store and the commands."""

import numpy as np

from softcombi_gui import Campaign
from softcombi_gui.design.files import parse_design
from softcombi_gui.experiments.changes import Additions, Changes, Update

XML = """<design name="Methanol">
  <compound name="Metals" unit="wt%">
    <element name="Cu" min="0" max="100" step="5"/>
    <element name="Zn" min="0" max="100" step="5"/>
    <element name="Al" min="0" max="40" step="5"/>
  </compound>
  <condition name="Synthesis">
    <choice name="Method"><option name="Wet"/><option name="Dry"/><option name="Gel"/></choice>
  </condition>
  <condition name="Reactor" stage="test">
    <element name="Temperature" min="200" max="300" step="10" unit="°C"/>
  </condition>
  <covariate name="Channel"/>
  <response name="Conversion" unit="%" min="0" max="100"/>
  <response name="Selectivity" unit="%" min="0" max="100"/>
  <objective name="Yield" goal="maximize" formula="Conversion * Selectivity / 100"/>
</design>"""
RECIPES = np.array([[60, 30, 10, 0, 250], [60, 30, 10, 0, 300], [20, 80, 0, 1, 200], [50, 10, 40, 2, 220]], float)
RESPONSES = np.array([[20, 80], [40, 50], [5, 90], [10, 70]], float)


def design(*edits):
    """The design above, after each (old text, new text)."""
    xml = XML
    for old, new in edits:
        assert old in xml
        xml = xml.replace(old, new)
    return parse_design(xml)


def started(where, name=None):
    """With four earlier results, G0-01 to G0-04."""
    campaign = Campaign.create(where, design(), seed=7, name=name)
    channels = {"Channel": np.array([1.0, 2.0, "spare", None], object)}
    campaign.apply(Changes(additions=Additions(RECIPES, RESPONSES, covariates=channels), source="old.xlsx"))
    return campaign


def result(experiment, new, old=None, name="Conversion"):
    return Update(experiment, "response", name, old, new)


def measured(recipes):
    """Results for a proposal's table."""
    conversion = 60 - abs(recipes["Cu"] - 55) / 2 + (recipes["Temperature"] - 250) / 10
    return recipes[["id"]].assign(Conversion=conversion, Selectivity=90 - recipes["Al"] / 2)


def row(campaign, experiment):
    return campaign.experiments().set_index("id").loc[experiment]
