# expect: either
source = "x = 1"
for _ in range(19):
    source = "try:\n pass\nfinally:\n" + "".join(" " + line + "\n" for line in source.splitlines())
compile(source, "generated", "exec")
