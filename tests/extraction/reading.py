from recite.extraction import statements
from recite.extraction.context import Said
from recite.providers.reader.loading import load_reader
from tests.harness import models_folder


def reader():
    return load_reader(models_folder())


def extract(text, said):
    return statements.extract(reader(), Said("msg", "user", None, 0, text), [], said.date())
