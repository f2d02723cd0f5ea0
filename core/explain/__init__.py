"""Jacobian differences, their patterns, and each patient's reasons."""
