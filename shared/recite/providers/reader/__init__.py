"""The reader: the one small model that judges what text means. `training/` makes it."""
