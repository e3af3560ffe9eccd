# A file that is made private stays so when it is copied or moved.
import os
import shutil
import tempfile
from pathlib import Path

os.close(os.open("key", os.O_CREAT | os.O_WRONLY, 0o600))
Path("touched").touch(0o600)
os.mkdir("secrets", 0o700)
os.makedirs("deep/secrets", 0o700)
Path("folder").mkdir(0o700)
shutil.copy("key", "copied")
shutil.copy2("key", "secrets")
shutil.copytree("secrets", "tree")
os.rename(tempfile.mkstemp()[1], "temporary")
os.rename(tempfile.mkdtemp(), "temporaries")
Path("later").write_text("x")
Path("later").chmod(0o640)
for name in "key touched secrets deep/secrets folder copied secrets/key tree tree/key temporary temporaries later".split():
    print(name, oct(os.stat(name).st_mode))
