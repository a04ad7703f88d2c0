"""One peer's memory as a model manages it: plain text in, plain text out."""
