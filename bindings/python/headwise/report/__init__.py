"""Shows a recording and its movements: as one HTML page, or as Plotly figures in `headwise.report.figures`."""

from headwise.report.page import write_report

__all__ = ["write_report"]
