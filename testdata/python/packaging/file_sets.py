import filecmp, fileinput, os, pathlib

for name, text in {"a/same": "1\n", "b/same": "1\n", "a/other": "2\n3\n", "b/other": "4\n", "a/only": "", "a/d/x": "", "b/d/y": ""}.items():
    pathlib.Path(name).parent.mkdir(exist_ok=True)
    pathlib.Path(name).write_text(text)
filecmp.dircmp("a", "b").report_full_closure()
print(filecmp.cmpfiles("a", "b", ["same", "other", "only"], shallow=False))
for line in fileinput.input(["a/same", "a/only", "a/other"]):
    print(fileinput.filename(), fileinput.lineno(), fileinput.filelineno(), repr(line))
with fileinput.input("a/other", inplace=True, backup=".old") as lines:
    for line in lines:
        print(int(line) * 2)
print(open("a/other").read(), sorted(os.listdir("a")))
