"""A peer's memory: its view, its ledger of claims, and what may be cited of it."""
