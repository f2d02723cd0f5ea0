"""The FINDRISC rule and the GPA model that learns it."""
