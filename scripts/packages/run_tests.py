"""Runs the tests of a job with pytest, and prints what became of each. It runs on both interpreters."""

import json
import os
import sys
import traceback
from typing import Any

import pytest

# The project's own settings may ask for plugins, or make errors of warnings.
OPTIONS = "-o addopts= -o filterwarnings= -o required_plugins= -o log_cli=false -p no:cacheprovider -qq".split()
QUICK = "--assert=plain --capture=sys --tb=no -rN --disable-warnings --continue-on-collection-errors".split()


class Reporter:
    def __init__(self, only: list[str] | None, most: int) -> None:
        self.out, self.only, self.most = sys.stdout, only, most
        self.counts: dict[str, int] = {}
        self.failure = ""

    def tell(self, name: str, failure: str) -> None:
        print("\n@outcome", json.dumps([name, failure[-1500:]]), file=self.out, flush=True)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        # The ids of parameters hold addresses and other reprs, so number them instead.
        for item in items:
            stem = item.nodeid.partition("[")[0]
            self.counts[stem] = self.counts.get(stem, 0) + 1
            item.numbered = f"{stem}[{self.counts[stem]}]"
        if self.only is not None:
            wanted = set(self.only)
            items[:] = [item for item in items if item.numbered in wanted]
        elif len(items) > self.most:
            items[:] = [items[position * len(items) // self.most] for position in range(self.most)]

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.tell(report.nodeid, str(report.longrepr))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        report = yield
        if not report.passed and not self.failure:
            lines = traceback.format_exception(call.excinfo.value, limit=-3, chain=False) if call.excinfo else ()
            self.failure = "".join(lines) or str(report.longrepr)
        if call.when == "teardown":
            self.tell(item.numbered, self.failure)
            self.failure = ""
        return report


def main(job: dict[str, Any]) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.path.append(os.getcwd())
    pytest.main([*OPTIONS, *QUICK, *job["arguments"]], [Reporter(job["only"], job["most"])])
