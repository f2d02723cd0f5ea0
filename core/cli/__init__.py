"""The commands. Heavy libraries are imported inside a command, so that `--help` is instant."""
