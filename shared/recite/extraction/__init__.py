"""Turns messages into labelled statements."""
