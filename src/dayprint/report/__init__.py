"""The report: one HTML page, with no script and nothing remote, drawn from the result tables."""

from dayprint.report.page import render_report

__all__ = ["render_report"]
