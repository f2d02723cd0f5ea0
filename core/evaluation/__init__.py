"""Metrics, baselines, robustness and the published experiments."""
