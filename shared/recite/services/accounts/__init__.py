"""Keys, and who they stand for."""
