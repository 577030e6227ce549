"""Plain SVG that any editor opens: shapes and live text, with no styles, scripts or links."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from unicodedata import east_asian_width
from xml.etree import ElementTree

from dayprint.report.figures import style
from dayprint.report.words import printable

Attribute = str | float | None
LINE_HEIGHT = 18
_SWATCH_WIDTH, _SWATCH_HEIGHT = 22, 12
_HATCH = 6


@dataclass(frozen=True)
class Entry:
    """Of a key: a swatch of `colour`, a pattern's `number` on it, or a line with `dashes`."""

    text: str
    colour: str = ""
    number: int | None = None
    dashes: str | None = None


class Drawing:
    """Drawn from the top down: whoever adds a row adds to `height`. Text is placed by its middle.

    `kind` is a shape's class, by which it can be selected. `tip` shows when it is pointed at.
    """

    def __init__(self, name: str, title: str, width: int, footnote: str = "") -> None:
        self.name, self.title, self.width, self.height = name, title, width, 0.0
        self._footnote = footnote
        self._root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
        ElementTree.SubElement(self._root, "title").text = printable(title)
        self.add("rect", width="100%", height="100%", fill=style.WHITE)

    def add(
        self, tag: str, kind: str = "", tip: str = "", **said: Attribute
    ) -> ElementTree.Element:
        element = ElementTree.SubElement(self._root, tag, _attributes(said | {"class": kind}))
        if tip:
            ElementTree.SubElement(element, "title").text = printable(tip)
        return element

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str,
        kind: str = "",
        tip: str = "",
        outline: str | None = None,
    ) -> None:
        self.add("rect", kind, tip, x=x, y=y, width=width, height=height, fill=fill, stroke=outline)

    def line(self, x1: float, y1: float, x2: float, y2: float, **said: Attribute) -> None:
        ends: dict[str, Attribute] = {"x1": x1, "y1": y1, "x2": x2, "y2": y2}
        element = self.add("line", stroke=style.RULE)
        element.attrib |= _attributes(ends | said)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str | None = None,
        fill: str = style.INK,
        kind: str = "",
    ) -> None:
        if text:
            baseline = y + 0.35 * style.TEXT_SIZE
            element = self.add("text", kind, x=x, y=baseline, text_anchor=anchor, fill=fill)
            element.text = printable(text)

    def badge(self, x: float, y: float, width: float, height: float, pattern: int) -> None:
        colour, ink = style.colours_of(pattern)
        self.box(x, y, width, height, colour)
        self.text(x + width / 2, y + height / 2, str(pattern), "middle", ink, "number")

    def caption(self, text: str) -> None:
        """What the numbers above are."""
        shown = fitted(text, self.width)
        self.text(self.width / 2, self.height + LINE_HEIGHT * 0.7, shown, "middle", style.QUIET)
        self.height += LINE_HEIGHT * 1.3

    def key(self, entries: Iterable[Entry]) -> None:
        x = float(self.width)
        self.height += 6
        for entry in entries:
            indent = _SWATCH_WIDTH + 6 if entry.colour or entry.number else 0
            text = fitted(entry.text, self.width - indent)
            if x + indent + text_width(text) > self.width:
                x, self.height = 0, self.height + LINE_HEIGHT
            middle = self.height - LINE_HEIGHT / 2
            self._swatch(x + 0.5, middle, entry)
            self.text(x + indent, middle, text, fill=style.QUIET)
            x += indent + text_width(text) + 16

    @cached_property
    def hatching(self) -> str:
        """The fill of unobserved time."""
        name = f"hatch-{self.name}"  # A page has many figures, and an id must be its only one.
        tile = self.add("pattern", id=name, width=_HATCH, height=_HATCH)
        tile.set("patternUnits", "userSpaceOnUse")
        ElementTree.SubElement(tile, "path", d=f"M0,{_HATCH}L{_HATCH},0", stroke=style.RULE)
        return f"url(#{name})"

    @cached_property
    def svg(self) -> str:
        """Of the finished drawing."""
        if self._footnote:
            self.caption(self._footnote)
        height = round(self.height + 1)
        frame: dict[str, Attribute] = {
            "viewBox": f"0 0 {self.width} {height}",
            "width": f"{self.width * style.MILLIMETRES_A_UNIT:.1f}mm",
            "height": f"{height * style.MILLIMETRES_A_UNIT:.1f}mm",
            "font_family": style.FONT,
            "font_size": style.TEXT_SIZE,
            "class": "figure wide" if self.width == style.WIDE else "figure",
            "role": "img",
        }
        self._root.attrib |= _attributes(frame)
        return ElementTree.tostring(self._root, "unicode")

    def __html__(self) -> str:
        return self.svg

    def _swatch(self, x: float, middle: float, entry: Entry) -> None:
        top = middle - _SWATCH_HEIGHT / 2
        if entry.number:
            self.badge(x, top - 1, _SWATCH_WIDTH, _SWATCH_HEIGHT + 2, entry.number)
        elif entry.dashes:
            look = {"stroke": entry.colour, "stroke_dasharray": entry.dashes}
            self.line(x, middle, x + _SWATCH_WIDTH, middle, stroke_width=2, **look)
        elif entry.colour:
            self.box(x, top, _SWATCH_WIDTH, _SWATCH_HEIGHT, entry.colour, outline=style.RULE)


def text_width(text: str) -> float:
    """With no font at hand to measure: about that of DejaVu Sans, which stands in for Arial."""
    return style.TEXT_SIZE * sum(map(_letter_width, text))


def fitted(text: str, room: float) -> str:
    """Cut short to fit, or empty if hardly any of it would."""
    if text_width(text) <= room:
        return text
    used = text_width("…")
    for length, letter in enumerate(text):
        used += text_width(letter)
        if used > room:
            return f"{text[:length].rstrip()}…" if length > 2 else ""
    return text


def _letter_width(letter: str) -> float:
    if letter in "MWmw…@%" or east_asian_width(letter) in "WF":
        return 1
    if letter in "fijlrt .,:;'/()-\N{NO-BREAK SPACE}":
        return 0.36
    return 0.75 if letter.isupper() else 0.63


def _attributes(said: dict[str, Attribute]) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
        for name, value in said.items()
        if value is not None and value != ""
    }
