"""The story that `recite demo` tells."""
