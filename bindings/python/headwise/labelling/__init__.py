"""The rater's tool: a local web page for marking movements. See docs/labelling.md."""
