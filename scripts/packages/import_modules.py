"""Imports each module in a job, and prints what became of it. It runs on both interpreters."""

import importlib
import io
import json
import sys
import traceback
from typing import Any


def main(job: dict[str, Any]) -> None:
    report = sys.stdout
    for name in job["modules"]:
        sys.stdout, sys.stderr = io.TextIOWrapper(io.BytesIO()), io.TextIOWrapper(io.BytesIO())
        try:
            importlib.import_module(name)
            failure = ""
        except BaseException as error:
            failure = "".join(traceback.format_exception(error, limit=-3, chain=False))
        print("\n@outcome", json.dumps([name, failure]), file=report, flush=True)
