"""Analyses and findings become one neutral Drawing, which each format then only spells out."""

TEXT_FORMATS = ("mermaid", "dot", "svg")
FORMATS = (*TEXT_FORMATS, "png", "pdf")
DIRECTIONS = "down", "right"
