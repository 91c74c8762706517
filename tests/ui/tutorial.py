"""The steps of docs/tutorial.md. A test checks the page against them, and the page's pictures are taken on the way."""

from tests.ui.editor.driving import MEMBERS, STEP, UNIT, Driver, fill

RESULTS = ["0.412", "0.385", "0.441", "0.368", "0.402", "0.429", "0.377", "0.395"]


def follow(user, answers, folder, look):
    """`look` is called at each stop, with the name of its picture if it has one."""
    look()
    user.click("New campaign")
    editor = Driver(user, user.page)
    fill(user.page.name, "Oxides")
    look()
    editor.add("compound", "Metals")
    editor.set("Metals", UNIT, "at%")
    editor.set("Metals", MEMBERS, "4")
    editor.pick_elements("Mn", "Fe", "Co", "Ni", "La", "Ce")
    editor.set_selected(STEP, "10")
    editor.checked()
    user.settle()
    look("design")

    view, response = editor.add_aim("response", "Overpotential")
    editor.set_cell(view, response, 1, "V")
    view = user.page.tabs.aims.tables["objective"].view
    look()
    editor.set_cell(view, view.items.folder.children[0], 0, "Minimise")
    editor.checked()
    user.settle()
    look("objective")
    answers.append(folder / "Oxides.softcombi")
    user.click("Start campaign")

    user.page.settings.count.setValue(len(RESULTS))
    look()
    user.click("Propose")
    look("first")
    user.click("Accept and export…")
    look()
    answers.append(folder / "Oxides generation 1.xlsx")
    user.click("Export…")
    look()

    user.go("Experiments")
    look()
    user.click_cell(0, "Overpotential (V)")
    user.type_down(*RESULTS[:5])
    look("results")
    user.type_down(*RESULTS[5:])
    look()

    user.click("Propose generation 2")
    user.click("Propose")
    look("second")
    user.click("Accept")
    look()
