"""The records of an export file, which are also what /v1/export and /v1/import exchange."""
