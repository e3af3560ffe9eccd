import contextlib
import os
import tempfile

TESTFN = "regression_scratch_file"


def unlink(path):
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)


@contextlib.contextmanager
def temp_cwd():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield folder


@contextlib.contextmanager
def EnvironmentVarGuard():
    saved = dict(os.environ)
    try:
        yield os.environ
    finally:
        os.environ.clear()
        os.environ.update(saved)
