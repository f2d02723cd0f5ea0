"""A list of patients: its columns, its results and their order."""
