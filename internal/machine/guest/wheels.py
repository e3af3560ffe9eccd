"""Runs in the guest: names its platform, or unpacks wheels. It needs neither pip nor a network."""

from __future__ import annotations

import contextlib
import csv
import json
import os
import platform
import re
import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path


def platforms() -> list[str]:
    """List the platform tags of the wheels that run here, best first."""
    machine = platform.machine().lower()
    if sys.platform == "darwin":
        major, minor = (platform.mac_ver()[0] + ".0").split(".")[:2]
        return [f"macosx_{major}_{minor}_{machine}"]
    if sys.platform != "linux":
        return [re.sub(r"[-.]", "_", sysconfig.get_platform())]
    library, version = platform.libc_ver()
    if library != "glibc":
        return [f"musllinux_1_{minor}_{machine}" for minor in (2, 1)]
    tags = [f"manylinux_2_{minor}" for minor in range(int(version.split(".")[1]), 4, -1)]
    return [f"{tag}_{machine}" for tag in [*tags, "manylinux2014", "linux"]]


def canonical(filename: str) -> str:
    return re.sub(r"[_.]+", "_", filename.partition("-")[0]).lower()


def uninstall(target: Path, record: Path) -> None:
    for row in csv.reader(record.read_text(encoding="utf-8").splitlines()):
        if row and target in (file := Path(os.path.normpath(target / row[0]))).parents:
            with contextlib.suppress(OSError):
                file.unlink()
    shutil.rmtree(record.parent, ignore_errors=True)


def install(target: Path, wheel: Path) -> None:
    for record in list(target.glob("*.dist-info/RECORD")):
        if canonical(record.parent.name) == canonical(wheel.name):
            uninstall(target, record)
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            name = re.sub(r"^[^/]+\.data/(purelib|platlib)/", "", member.filename)
            file = Path(os.path.normpath(target / name))
            if member.is_dir() or target not in file.parents:
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)  # a running session may have it mapped
            mode = 0o755 if member.external_attr >> 16 & 0o111 else 0o644
            with archive.open(member) as source, open(os.open(file, os.O_WRONLY | os.O_CREAT, mode), "wb") as sink:
                shutil.copyfileobj(source, sink)
    wheel.unlink()


if sys.argv[1] == "platform":
    print(json.dumps([".".join(map(str, sys.version_info[:3])), *platforms()]))
else:
    for argument in sys.argv[3:]:
        install(Path(sys.argv[2]), Path(argument))
