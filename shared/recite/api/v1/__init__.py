"""The shapes of /v1."""
