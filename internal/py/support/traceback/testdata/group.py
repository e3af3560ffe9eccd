def failure(cause):
    try:
        raise OSError(2, "gone", "f") from cause
    except OSError as e:
        return e


wide = ExceptionGroup("wide", [ValueError(n) for n in range(17)])
deep = KeyError(1)
for level in range(12):
    deep = ExceptionGroup(f"level {level}", [deep])
raise ExceptionGroup("outer", [failure(TypeError("a\nb")), wide, failure(ExceptionGroup("cause", [EOFError()])), deep])
