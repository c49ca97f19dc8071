"""Measures and trains slicegrep on public repositories. See docs/benchmarks.md."""
