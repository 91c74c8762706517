"""A small design with three pending experiments, and short ways to read sheets for it."""

import numpy as np

from softcombi_gui.design.xml import from_xml
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.planning import Importer
from softcombi_gui.sheets.importing.table_steps import CampaignPast

XML = """
<design name="reforming">
  <compound name="Catalyst" unit="wt%">
    <element name="Co" min="0" max="15" step="0.5"/>
    <element name="Pt" min="0" max="1" step="0.05"/>
    <element name="γ-Al2O3" min="80" max="100" balance="true"/>
  </compound>
  <condition name="Reactor" stage="test">
    <element name="Temperature" min="200" max="400" step="25" unit="°C"/>
    <element name="CO" levels="1 2 5" unit="vol%" optional="true"/>
    <choice name="Feed">
      <option name="Water"/><option name="=CH2 feed"/><option name="None"/>
      <option name="NA"/><option name="1,4-Dioxane"/><option name="007"/>
    </choice>
  </condition>
  <covariate name="Lot"/>
  <response name="Yield" unit="%" min="0" max="100"/>
  <response name="Rate"/>
  <objective goal="maximize" formula="Yield * Rate"/>
</design>
"""
DESIGN = from_xml(XML)
RECIPES = np.array([[2, 0, 98, 200, 1, 1], [0, 0.35, 99.65, 325, np.nan, 2], [12.5, 1, 86.5, 400, 5, 5]])
PENDING = History.of(DESIGN, RECIPES)
RECIPE_HEADER = "Co,Pt,γ-Al2O3,Temperature,CO,Feed"


def plan(path, history=PENDING, **options):
    return Importer(history, ImportOptions(**options), CampaignPast("ours")).plan_sheet(path)


def saved(folder, text, name="results.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def changed(found):
    """The new value of each cell that a plan with no questions changes."""
    return {(update.id, update.name or update.kind): update.new for update in found.settled().updates}


def asked(found):
    return [question.key for question in found.questions]
