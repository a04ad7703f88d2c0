"""Answers a question with cited evidence, or says why there is none."""
