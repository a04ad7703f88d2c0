"""The name by which Lambda finds the handlers: `recite_entry.mem.notes` is the layer's `recite_functions.mem.notes`.

A function's own package comes before its layers on Lambda's path. In the middle of an upgrade from a release that kept
its handlers there, `recite_functions` would therefore mean the old handlers, over the new layers.
"""

import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
__path__ = list(import_module("recite_functions").__path__)
