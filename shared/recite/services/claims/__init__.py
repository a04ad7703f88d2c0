"""Reads, corrects, withdraws and approves claims."""
