"""The window's colours and type, light and dark."""

from dataclasses import asdict, dataclass
from string import Template
from typing import Literal, cast

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from lab.charts import KIND_COLOURS
from lab.paths import ASSETS

Appearance = Literal["system", "light", "dark"]
Tone = Literal["neutral", "info", "success", "warning", "danger", "pilot"]

PAGE_MARGIN = 24
GAP = 12
_RESTYLED_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Colours:
    window: str
    sidebar: str
    surface: str
    field: str
    stripe: str
    hover: str
    border: str
    edge: str  # the outline of what can be clicked or typed in
    text: str
    muted: str
    faint: str
    accent: str  # a fill under white text
    accent_hover: str
    accent_wash: str
    link: str  # the accent as text or as a line
    success: str
    success_wash: str
    warning: str
    warning_wash: str
    danger: str
    danger_wash: str
    pilot: str
    pilot_wash: str


# fmt: off
LIGHT = Colours(
    window="#F6F7F9", sidebar="#FFFFFF", surface="#FFFFFF", field="#FFFFFF", stripe="#FAFBFC", hover="#EDEFF3",
    border="#E2E5EB", edge="#C7CDD8", text="#1B2230", muted="#586275", faint="#858E9E",
    accent="#3D54C9", accent_hover="#3145AE", accent_wash="#E9EDFC", link="#3449B8",
    success="#17703F", success_wash="#E1F4E8", warning="#8A5600", warning_wash="#FDF1D6",
    danger="#B92B27", danger_wash="#FCE9E7", pilot="#8A35A8", pilot_wash="#F5E8FA",
)
DARK = Colours(
    window="#14171D", sidebar="#1A1E26", surface="#1D222B", field="#161A21", stripe="#212732", hover="#2A303C",
    border="#2D3440", edge="#444D5E", text="#E7EAF0", muted="#A2ABBB", faint="#768092",
    accent="#4C63DB", accent_hover="#5A70E4", accent_wash="#272F52", link="#A0B0FF",
    success="#6FD39A", success_wash="#183527", warning="#EFBE62", warning_wash="#3A2F16",
    danger="#FF928B", danger_wash="#42211F", pilot="#DBA3F0", pilot_wash="#382343",
)
# fmt: on


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colours() -> Colours:
    """The colours in use. Read them while painting, so that a change of theme shows at once."""
    return DARK if is_dark() else LIGHT


def kind_colour(kind: str) -> QColor:
    """The colour of a kind of player, lightened where it would be lost on a dark ground."""
    colour = QColor(KIND_COLOURS.get(kind, colours().faint))
    return colour.lighter(130) if is_dark() and kind != "agent" else colour


def set_style(widget: QWidget, **properties: object) -> None:
    """Set properties that the style sheet selects on; Qt does not notice their change by itself."""
    changed = {name: value for name, value in properties.items() if widget.property(name) != value}
    for name, value in changed.items():
        widget.setProperty(name, value)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        for part in (widget, *widget.findChildren(QWidget)):
            part.style().unpolish(part)
            part.style().polish(part)


def apply_theme(appearance: Appearance = "system") -> None:
    application = cast(QApplication, QApplication.instance())
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if appearance == "dark" or (appearance == "system" and system_is_dark) else LIGHT
    if not application.styleSheet():
        application.setStyle("Fusion")
        font = application.font()
        font.setPointSizeF(max(font.pointSizeF(), 10))
        application.setFont(font)
    size = application.font().pointSizeF()
    folder = ASSETS / "themes"
    sheet = Template((folder / "window.qss").read_text(encoding="utf-8")).substitute(
        asdict(chosen),
        folder=folder.as_posix(),
        fixed_font=QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family(),
        small_size=f"{size * 0.9:.0f}pt",
        heading_size=f"{size * 1.15:.0f}pt",
        title_size=f"{size * 1.7:.0f}pt",
        figure_size=f"{size * 2:.0f}pt",
    )
    if sheet != application.styleSheet():
        application.setPalette(_palette(chosen))
        # Qt restyles each widget that it has styled, once for each of its ancestors too, which can take over a second.
        # This makes it forget them, and leaves that work to us.
        application.style().unpolish(application)
        application.setStyleSheet(sheet)
        styled = [
            each for each in application.allWidgets() if each.testAttribute(Qt.WidgetAttribute.WA_WState_Polished)
        ]
        _restyle(sorted(styled, key=QWidget.isVisible, reverse=True), sum(map(QWidget.isVisible, styled)))


def _restyle(widgets: list[QWidget], now: int) -> None:
    """The first ones now, and the rest a few at a time."""
    for widget in filter(isValid, widgets[:now]):
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
    if rest := widgets[now:]:
        QTimer.singleShot(1, lambda: _restyle(rest, _RESTYLED_AT_ONCE))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), chosen.text),
        ((role.Base, role.ToolTipBase), chosen.surface),
        ((role.AlternateBase,), chosen.stripe),
        ((role.PlaceholderText,), chosen.faint),
        ((role.Highlight, role.Accent), chosen.accent),
        ((role.HighlightedText,), "white"),
        ((role.Link,), chosen.link),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    return palette
