"""The text of a PDF. PDFium reads it in a process of its own, because native code cannot otherwise be held to a time
or to an amount of memory, and because PDFium must not be shared between threads."""

import json
import os
import subprocess
import sys

from recite.providers.documents.errors import Unreadable

# Leaves the worker time to record the failure.
MAX_SECONDS = 150
BASE_MEMORY = 200_000_000
MEMORY_PER_BYTE = 10


def read_pdf(data: bytes) -> str:
    memory = BASE_MEMORY + MEMORY_PER_BYTE * len(data)
    command = [sys.executable, "-P", "-m", "recite.providers.documents.pdf_process", str(memory), str(MAX_SECONDS)]
    # Lambda's runtime puts the layers on this process's path, and not in its environment.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        done = subprocess.run(command, input=data, capture_output=True, env=environment, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable("too_large", f"The PDF is too large to read in {MAX_SECONDS} seconds. Split it.") from None
    # PDFium aborts when it is refused memory. So does the C++ runtime's loader, with 127.
    if done.returncode < 0 or done.returncode == 127:
        raise Unreadable(
            "too_large", f"The PDF is too large or is damaged: it cannot be read in {memory // 10**6} MB of memory."
        )
    if done.returncode:
        raise RuntimeError(f"The PDF reader failed: {done.stderr.decode(errors='replace')[-1000:]}")
    reply = json.loads(done.stdout)
    if "text" not in reply:
        raise Unreadable(reply["code"], reply["message"])
    return str(reply["text"])
