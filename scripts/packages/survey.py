"""Imports every module of each installed package, and runs its tests, on CPython and in sandboa.

Only what works on CPython is counted. scripts/test-packages installs the packages and runs this.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
LEAST_WHOLE, LEAST_PASSED = 0.90, 0.95
SECONDS = 900
NOT_LIBRARY = re.compile(r"(^|\.)(tests?|conftest|benchmarks|__main__)(\.|$)")
# The sandbox has no network, and other people's tests get none on CPython either.
OFFLINE = """
def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        raise OSError("the survey has no network")
__import__("sys").addaudithook(refuse_network)
"""

# The name of each module or test, and why it failed. The reason is empty if it did not.
type Outcomes = dict[str, str]


class Survey:
    def __init__(self, binary: str, inputs: Path, again: bool, most: int) -> None:
        self.binary, self.inputs, self.again, self.most = binary, inputs, again, most
        self.library = inputs / "library"

    def run(self, where: str, probe: str, job: dict[str, Any], source: Path | None) -> Outcomes:
        with tempfile.TemporaryDirectory() as scratch:
            work, script = Path(scratch, "work"), Path(scratch, "probe.py")
            shutil.copytree(source, work) if source else work.mkdir()
            guard = OFFLINE if where == "cpython" else ""
            script.write_text(f"{(HERE / probe).read_text()}\n{guard}\nmain({job!r})\n")
            command = [sys.executable, "-S", "-X", f"pycache_prefix={self.inputs / 'pyc'}", str(script)]
            if where == "sandboa":
                command = [self.binary, "run", str(script), "--workspace", str(work), "--max-memory", "2GB"]
                command += ["--python-path", str(self.library), "--max-duration", str(SECONDS), "--timeout", "none"]
            environment = {"PYTHONPATH": str(self.library), "HOME": scratch, "PATH": os.defpath, "LANG": "C.UTF-8"}
            start = work if where == "cpython" else scratch  # sandboa refuses its own directory as a workspace
            done = subprocess.run(command, cwd=start, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        found = dict(json.loads(line) for line in re.findall(rb"^@outcome (.*)$", done.stdout, re.MULTILINE))
        return found | {"": (done.stdout[-500:] + done.stderr[-2500:]).decode(errors="replace") or "it ended early"}

    def compare(self, name: str, probe: str, job: dict[str, Any], source: Path | None = None) -> Outcomes:
        """Return sandboa's outcomes for all that works on CPython. Both are kept for the next run."""
        theirs, ours = (self.inputs / "outcomes" / f"{name}.{where}.json" for where in ("cpython", "sandboa"))
        if not theirs.exists():
            theirs.parent.mkdir(exist_ok=True)
            theirs.write_text(json.dumps(self.run("cpython", probe, job, source)))
        outcomes = {key: "not run" for key, failure in json.loads(theirs.read_text()).items() if not failure}
        if self.again and ours.exists():
            outcomes = json.loads(ours.read_text())
        if failed := [key for key, failure in outcomes.items() if failure]:
            found = self.run("sandboa", probe, job | {"only": failed}, source)
            outcomes |= {key: found.get(key, found.get(key.partition("::")[0]) or found[""]) for key in failed}
        ours.write_text(json.dumps(outcomes, indent=1))
        return outcomes

    def imports(self, name: str) -> Outcomes:
        (record,) = self.library.glob(f"{name}-*.dist-info/RECORD", case_sensitive=False)
        files = [row[0] for row in csv.reader(record.read_text().splitlines()) if row[0].endswith(".py")]
        modules = [file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in files]
        wanted = [m for m in modules if all(map(str.isidentifier, m.split("."))) and not NOT_LIBRARY.search(m)]
        return self.compare(name + ".imports", "import_modules.py", {"modules": sorted(wanted)})

    def tests(self, name: str, arguments: list[str]) -> Outcomes:
        source = None if "--pyargs" in arguments else self.inputs / "sources" / name
        job = {"arguments": arguments, "only": None, "most": self.most}
        return self.compare(f"{name}.tests{self.most}", "run_tests.py", job, source)


def listed_packages() -> dict[str, list[str]]:
    """Return each package's arguments for pytest."""
    lines = [line for line in (HERE / "packages.txt").read_text().splitlines() if line and not line.startswith("#")]
    return {line.partition("==")[0]: line.partition("#")[2].split() for line in lines}


def passed(outcomes: Outcomes) -> int:
    return sum(not failure for failure in outcomes.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("inputs", type=Path)
    parser.add_argument("packages", nargs="*", help="the default is all")
    parser.add_argument("--only", choices=["imports", "tests"])
    parser.add_argument("--again", action="store_true", help="run only what failed last time")
    parser.add_argument("--most", type=int, default=5000, help="run this many tests of a longer suite, evenly spread")
    options = parser.parse_intermixed_args()
    survey, listed = Survey(options.binary, options.inputs, options.again, options.most), listed_packages()
    names = options.packages or list(listed)
    whole = good = total = 0
    for name in names:
        modules = survey.imports(name) if options.only != "tests" else {}
        tests = survey.tests(name, listed[name]) if options.only != "imports" and listed[name] else {}
        whole += passed(modules) == len(modules)
        good, total = good + passed(tests), total + len(tests)
        print(f"{name:20} modules {passed(modules)}/{len(modules)}  tests {passed(tests)}/{len(tests)}", flush=True)
    if options.only != "tests":
        print(f"{whole} of {len(names)} packages import whole.")
    print(f"{good} of {total} tests pass. The reasons for failures are in {options.inputs / 'outcomes'}.")
    return whole < LEAST_WHOLE * len(names) or good < LEAST_PASSED * total


if __name__ == "__main__":
    sys.exit(main())
