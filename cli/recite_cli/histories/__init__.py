"""Imports what other products remember: the data exports of ChatGPT and Claude, and mem0's memories."""
