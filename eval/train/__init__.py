"""Trains the ranker. See docs/ranking.md."""
