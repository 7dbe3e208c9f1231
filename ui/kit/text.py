"""Text that stays text. Qt would otherwise read a name or a model's reply as markup."""

import html
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

Role = Literal["body", "title", "heading", "strong", "figure", "muted", "small", "error", "code"]


def plain_tip(text: str) -> str:
    """What to give Qt as a tooltip so that it shows `text` word for word."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(plain_tip(text))


def without_mnemonic(text: str) -> str:
    """For buttons, tabs and menus, where Qt takes "&" to mark a shortcut."""
    return text.replace("&", "&&")


class Label(QLabel):
    def __init__(self, text: str = "", role: Role = "body", *, wrap: bool = False, selectable: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)


class ElidedLabel(Label):
    """One line that gives way with "…" instead of widening its window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def setText(self, text: str) -> None:
        if (tip := plain_tip(text)) != self.toolTip():
            super().setText(" ".join(text.splitlines()))
            self.setToolTip(tip)

    def paintEvent(self, _event: object) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)


class TextView(QPlainTextEdit):
    """Long text to read and copy, such as a prompt."""

    def __init__(self, text: str = "", *, code: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "code" if code else "body")
        self.setReadOnly(True)
        self.setPlainText(text)
