"""The report: one HTML page, with no script and nothing remote, drawn from the result tables."""

from dayprint.report.figures import Figures, figure_files
from dayprint.report.page import render_report

__all__ = ["Figures", "figure_files", "render_report"]
