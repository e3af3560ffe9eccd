import io
import os
from contextlib import contextmanager
from datetime import datetime, timezone

import e2b
from e2b import Sandbox


@contextmanager
def raises(kind):
    try:
        yield
    except kind:
        return
    raise AssertionError(f"no {kind.__name__}")


def equal(got, want):
    assert got == want, f"got {got!r}, want {want!r}"


box = Sandbox.create(timeout=60, metadata={"job": "7"}, allow_internet_access=False)
assert box.is_running()

result = box.commands.run('echo "$A $USER $PWD"; echo é >&2', envs={"A": "a b"}, cwd="/tmp")
equal((result.stdout, result.stderr, result.exit_code), ("a b user /tmp\n", "é\n", 0))
equal(box.commands.run("echo $HOME", user="root").stdout, "/root\n")
with raises(e2b.AuthenticationException):
    box.commands.run("true", user="nobody")
try:
    box.commands.run("exit 3")
    raise AssertionError("exit 3 succeeded")
except e2b.CommandExitException as error:
    equal(error.exit_code, 3)

cat = box.commands.run("cat", background=True, stdin=True)
cat.send_stdin("one ")
cat.send_stdin(b"two")
cat.close_stdin()
equal(cat.wait().stdout, "one two")
with raises(e2b.NotFoundException):
    cat.send_stdin("late")

sleeper = box.commands.run("exec sleep 60", background=True)
assert sleeper.kill()
with raises(e2b.CommandExitException):
    sleeper.wait()
assert not sleeper.kill()

content = bytes(range(256)) * 1000
equal(box.files.write("a b/c.bin", content).path, "/home/user/a b/c.bin")
box.commands.run("cp 'a b/c.bin' 'a b/d.bin'")
assert box.files.read("/home/user/a b/d.bin", format="bytes") == content
box.files.write("/tmp/streamed", io.BytesIO(b"text"))
equal(box.files.read("/tmp/streamed"), "text")
with raises(e2b.FileNotFoundException):
    box.files.read("/tmp/missing")
with raises(e2b.InvalidArgumentException):
    box.files.read("/tmp")

box.set_timeout(1000)
info = box.get_info()
equal(info.metadata, {"job": "7"})
assert 900 < (info.end_at - datetime.now(timezone.utc)).total_seconds() <= 1000
assert box.kill()
assert not box.kill()
assert not box.is_running()

with raises(e2b.AuthenticationException):
    Sandbox.create(api_key="e2b_" + "0" * 40)
with raises(e2b.RateLimitException):
    Sandbox.create(api_key=os.environ["LIMITED_KEY"])
with raises(e2b.SandboxException):
    Sandbox.create("missing")

box = Sandbox.create()
sleeper = box.commands.run("sleep 60", background=True)
box.set_timeout(1)
with raises(e2b.SandboxNotRunningException):
    sleeper.wait()
with raises(e2b.SandboxNotRunningException):
    box.commands.run("true")
with raises(e2b.SandboxNotRunningException):
    box.files.read("/etc/passwd")
with raises(e2b.SandboxNotFoundException):
    box.set_timeout(60)
