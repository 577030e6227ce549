"""The main charts as SVG. Each is drawn once, for the page and for a file of its own."""

from dayprint.report.figures.drawing import Drawing
from dayprint.report.figures.files import Figures, figure_files

__all__ = ["Drawing", "Figures", "figure_files"]
