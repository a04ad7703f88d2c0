"""`recite ingest DIR`: keeps the sources in step with a folder, with no state on this machine."""
