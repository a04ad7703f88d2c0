"""The client's methods, one class a subject."""
