"""The use cases of /mem."""
