"""Accepts messages, derives their claims, and reports on that work."""
