"""Compares detectors with raters and with each other, and fits them. See docs/analysis.md."""
