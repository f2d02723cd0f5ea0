"""Readers that turn files into tables and cohorts."""
