"""The instructions on a workbook's second worksheet, which say what to do with the first."""

from softcombi_gui.experiments.history import History
from softcombi_gui.wording import with_unit


def guide_entries(history: History, batch_mass: float | None) -> list[tuple[str, str]]:
    """Pairs of a topic and what to know about it, as far as it concerns these experiments."""
    design = history.design
    responses = ", ".join(with_unit(response.name, response.unit) for response in design.responses)
    guide = [
        ("1. Run", "Each row is an experiment: run them in order. A grey 0 or an empty condition means none."),
        ("2. Fill in", f"Type the results into the yellow cells: {responses}."),
        ("3. Load", "Save this file, and choose Load results in SoftCombi. You may load it again as more come in."),
        ("Not measured yet", "Leave the cell empty. The experiment stays pending."),
        ("It went wrong", "Type failed in place of the result. Later generations learn to avoid what fails."),
        ("Too little to detect", "Type the detection limit, such as <0.1."),
        ("Off the scale", "Type what it reached at least, such as ≥90 or >90."),
        ("An error margin", "Type it after the result, such as 70 ± 4 or 70 +- 4."),
        ("Replicates", "Copy the whole row, id included, and give the copy its own results."),
        ("Made a little off plan", "Type the amount that was really used over the planned one."),
        ("A recipe of your own", "Add a row with the whole recipe, and leave its id empty."),
        ("Remarks", "Write them under note. You may also sort the rows, and add columns of your own."),
    ]
    for response in design.responses:
        if response.grades:
            guide.append((response.name, f"Type one of: {', '.join(response.grade_names)}."))
        elif response.against:
            text = f"It is a curve. Copy the row for each point, id included, and give each its {response.against}."
            guide.append((response.name, text))
    if design.covariates:
        names = ", ".join(covariate.name for covariate in design.covariates)
        guide.append(("Also record", f"{names}. Such effects are kept apart from that of the recipe."))
    has_shared_samples = len(set(history.samples)) < len(history)
    has_test_conditions = len(design.sample_columns) < len(design.factors)
    if has_shared_samples or has_test_conditions:
        guide.append(("Samples", "Make each sample only once. One from an earlier generation is just tested again."))
    for factor in design.factors:
        if factor.shared_by:
            guide.append(("Run together", f"Each {factor.shared_by} consecutive rows have the same {factor.name}."))
    if batch_mass is not None:
        guide.insert(0, ("Before you start", "Make the samples from the worksheet Preparation."))
    text = "The + above the columns unfolds the rest, such as amounts that the recipe already gives."
    guide.append(("More columns", text))
    if history.predictions:
        text = "Expectations, not measurements: nine results in ten should fall between low and high."
        guide.append(("Predictions", text))
    return guide
