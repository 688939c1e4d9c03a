"""Benchmarks. Each yields rows of a Markdown table: the work, the figure, the target."""
