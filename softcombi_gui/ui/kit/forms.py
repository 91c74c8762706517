"""Forms generated from pydantic classes, so that a new setting needs no code in the window."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import with_point
from softcombi_gui.ui.kit.spin_boxes import CountBox
from softcombi_gui.ui.kit.widgets import drop_down, label, tooltip

M = TypeVar("M", bound=BaseModel)
UNSET = "Automatic"
_LARGEST = 10**9


class FormField(NamedTuple):
    """One row of a `Form`: its editor, and the functions that get and set the editor's value."""

    title: str
    editor: QWidget
    read: Callable[[], Any]
    write: Callable[[Any], object]


class Form(QWidget, Generic[M]):
    """A row for each field, with its title as the label and its description as the tooltip.

    A nested class becomes a section. `json_schema_extra` may give `labels` for a field's choices, and `unset`, the
    word for None. `editors` has the widgets, by name ("outer.inner" in a section).
    """

    changed = Signal()

    def __init__(self, model: type[M], value: M | None = None, only: Collection[str] = (), skip: Collection[str] = ()):
        super().__init__()
        self._model = model
        self._fields: dict[str, FormField] = {}
        self._base_values: dict[str, Any] = {}
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setVerticalSpacing(7)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        schema = _schema(model)
        self._definitions = schema.get("$defs", {})
        self._add_rows({name: schema["properties"][name] for name in only or model.model_fields if name not in skip})
        self.editors = {name: field.editor for name, field in self._fields.items()}
        self.set_value(value or model.model_construct())

    def set_value(self, value: M) -> None:
        """Show these settings. Those that have no row are kept for `value`."""
        self._base_values = value.model_dump()
        self.set_values(value.model_dump())

    def set_values(self, values: dict[str, Any]) -> None:
        """Change just these rows."""
        with QSignalBlocker(self):
            for name, field in self._fields.items():
                holder, key = _locate(values, name)
                if key in holder:
                    field.write(holder[key])

    def values(self) -> dict[str, Any]:
        """What the rows say, not yet checked."""
        values: dict[str, Any] = {}
        for name, field in self._fields.items():
            holder, key = _locate(values, name)
            holder[key] = field.read()
        return values

    def value(self) -> M:
        """The settings. Raises `SoftCombiError`, naming the row that is wrong."""
        try:
            return self._model.model_validate(self._base_values | self.values())
        except ValidationError as error:
            first = error.errors()[0]
            field = self._fields.get(".".join(part for part in first["loc"] if isinstance(part, str)))
            cause = first["msg"].removeprefix("Value error, ").replace("Input", "It").rstrip(".")
            raise SoftCombiError(f"{cause}.", place=field.title if field else "") from None

    def show_row(self, name: str, shown: bool) -> None:
        self._rows.setRowVisible(self.editors[name], shown)

    def set_label_width(self, width: int) -> None:
        """Give the labels a minimum width, to line the rows up with those of another form."""
        for title in self.findChildren(QLabel):
            title.setMinimumWidth(width)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling down a long form must not change the settings that pass under the pointer."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _add_rows(self, properties: Mapping[str, Any], section: str = "") -> None:
        for name, schema in properties.items():
            alternatives = [self._resolve(alternative) for alternative in _alternatives(schema)]
            schema = {**alternatives[0], "title": name.replace("_", " ").capitalize(), **schema}
            title = schema["title"]
            tip = schema.get("description", "")
            if "properties" in schema:
                heading = label(title, "strong", tip=tip)
                heading.setContentsMargins(0, 8, 0, 0)
                self._rows.addRow(heading)
                self._add_rows(schema["properties"], f"{section}{name}.")
                continue
            field = self._fields[section + name] = self._make_field(schema, optional={"type": "null"} in alternatives)
            field.editor.setToolTip(tooltip(tip))
            field.editor.setAccessibleName(title)
            field.editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            if isinstance(field.editor, QCheckBox):
                self._rows.addRow(field.editor)
            else:
                field.editor.installEventFilter(self)
                self._rows.addRow(label(title, tip=tip), field.editor)

    def _resolve(self, schema: Mapping[str, Any]) -> Any:
        """The definition that a JSON schema's `$ref` points to, or else the schema itself."""
        return self._definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)

    def _make_field(self, schema: Mapping[str, Any], optional: bool) -> FormField:
        """The editor that suits a JSON schema: a check box, a combo box, a spin box or a line of text."""
        title = schema["title"]
        kind = schema.get("type")
        unset = schema.get("unset", UNSET)
        if kind == "boolean":
            check_box = QCheckBox(title)
            check_box.toggled.connect(self.changed)
            return FormField(title, check_box, check_box.isChecked, lambda value: check_box.setChecked(bool(value)))
        if "enum" in schema or "const" in schema:
            options = list(schema.get("enum") or [schema["const"]])
            if optional:
                options.insert(0, None)
            labels = {None: unset, **schema.get("labels", {})}
            combo_box = drop_down(title, 0)
            combo_box.addItems([labels.get(option) or str(option).replace("_", " ").capitalize() for option in options])
            combo_box.view().setMinimumWidth(combo_box.view().sizeHintForColumn(0) + 24)
            combo_box.currentIndexChanged.connect(self.changed)
            return FormField(
                title,
                combo_box,
                lambda: options[combo_box.currentIndex()],
                lambda to: combo_box.setCurrentIndex(options.index(to)),
            )
        if kind == "integer":
            minimum = int(schema.get("minimum", schema.get("exclusiveMinimum", -1) + 1))
            spin = CountBox()
            maximum = min(_LARGEST, int(schema.get("maximum", _LARGEST)))
            spin.setRange(minimum - 1 if optional else minimum, maximum)  # one below the minimum stands for None
            spin.setSpecialValueText(unset if optional else "")
            spin.setMinimumWidth(70)
            spin.valueChanged.connect(self.changed)
            return FormField(
                title,
                spin,
                lambda: spin.value() if spin.value() >= minimum else None,
                lambda value: spin.setValue(minimum - 1 if value is None else value),
            )
        bounds = f", or {schema['minimum']:g} to {schema['maximum']:g}" if {"minimum", "maximum"} <= set(schema) else ""
        line = QLineEdit(placeholderText=unset + bounds if optional else "")
        line.textChanged.connect(self.changed)
        return FormField(
            title, line, lambda: _from_text(line.text(), kind, optional), lambda to: line.setText(_to_text(to))
        )


@cache
def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema()


def _alternatives(schema: Mapping[str, Any]) -> list[Any]:
    return list(schema.get("anyOf", [schema]))


def _locate(values: dict[str, Any], name: str) -> tuple[dict[str, Any], str]:
    """The nested dictionary and the key that a dotted name refers to. Missing levels are created."""
    *sections, key = name.split(".")
    for section in sections:
        values = values.setdefault(section, {})
    return values, key


def _from_text(text: str, kind: str | None, optional: bool) -> Any:
    if optional and not text.strip():
        return None
    if kind == "array":
        return text.replace(",", " ").split()
    return with_point(text.strip()) if kind == "number" else text


def _to_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_to_text, value))
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
