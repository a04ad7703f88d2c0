"""The command line's side of export and import."""
