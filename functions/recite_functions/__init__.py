"""One module for each Lambda."""

import gc

# Imports make many objects and hardly any garbage. At the usual threshold, collecting takes a tenth of a cold start.
gc.set_threshold(10_000)
