"""Cohorts from a user's own copy of MIMIC-III or MIMIC-IV."""
