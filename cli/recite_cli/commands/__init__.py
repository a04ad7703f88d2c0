"""One module for each subcommand of `recite`."""
