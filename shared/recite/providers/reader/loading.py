"""Opens the reader, once for each process."""

from functools import cache
from pathlib import Path

from recite.providers.model_files import load_model
from recite.providers.reader.port import Reader, calibration


@cache
def load_reader(models: Path) -> Reader:
    # Imported late: functions that never read are deployed without onnxruntime.
    from recite.providers.reader.deberta import Deberta

    return load_model(models, calibration().model, Deberta)
