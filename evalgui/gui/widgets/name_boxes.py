"""Boxes in which things are given other names."""

from PySide6.QtWidgets import QLineEdit


def name_box(value: str, name: str, object_name: str, title: str) -> QLineEdit:
    """Make a box for the name of `value`. Left empty, it stands for the value itself."""
    box = QLineEdit(name, placeholderText=value)
    box.setObjectName(object_name)
    box.setAccessibleName(title)
    return box


def typed_names(boxes: dict[str, QLineEdit]) -> dict[str, str]:
    return {value: " ".join(box.text().split()) for value, box in boxes.items() if box.text().strip()}
