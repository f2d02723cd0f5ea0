"""The consensus paper's experiments, rerun."""
