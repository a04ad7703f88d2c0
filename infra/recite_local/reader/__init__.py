"""Builds the reader's model from its published base and the adapter that `training/` made."""
