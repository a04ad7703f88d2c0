"""Spares the test process inference that would only repeat itself. Every answer is still the model's own."""

from contextlib import contextmanager
from unittest.mock import patch
from weakref import WeakKeyDictionary


@contextmanager
def remembered_inference():
    """A loaded model runs once for each input, whichever test or backend brings it."""
    # Importing it through Recite turns its telemetry off.
    from recite.providers.minilm import onnxruntime

    run, known = onnxruntime.InferenceSession.run, WeakKeyDictionary()

    def run_once(session, names, inputs):
        outputs = known.setdefault(session, {})
        key = (*(names or ()), *((name, each.dtype, each.shape, each.tobytes()) for name, each in inputs.items()))
        if key not in outputs:
            outputs[key] = run(session, names, inputs)
        return [each.copy() for each in outputs[key]]

    with patch.object(onnxruntime.InferenceSession, "run", run_once):
        yield
