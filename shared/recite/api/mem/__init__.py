"""The shapes of /mem."""
