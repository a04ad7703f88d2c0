"""The held-out cases in benchmarks/cases. Protocols report shares of them, and never print one."""

from pathlib import Path

CASES = Path(__file__).with_name("cases")


def rows(name: str) -> list[list[str]]:
    lines = (CASES / name).read_text(encoding="utf-8").splitlines()
    return [[field.strip() for field in line.split(" | ")] for line in lines if line.strip() and line[0] != "#"]


def holds(text: str, *values: str) -> bool:
    """Whether any of the values is in the text, ignoring case."""
    return any(value.casefold() in text.casefold() for value in values)
