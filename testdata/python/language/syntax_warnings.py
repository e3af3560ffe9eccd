import warnings

sources = r'''"\d\q"; b"\u1"; "\777"; b"\400"; f"\d{1}\w"; "\é"; r"\d"; "\\d\n\x41\N{DASH}"; """a~b\ """; x is 1; x is not -1.5; () is x
x is not (1, "a"); x is ...; x is []; x is f"a"; x is None; a is b is 1 is 2; x == 1; assert (a, b); assert (); (1, 2)(3); None(1); (lambda: 1)()
(lambda: 1)[1]; {1}[0]; 1[0]; ...[0]; "a"["b"]; b"a"[b"b"]; [1][1, 2]; [1][None]; (1,)[1.0]; [1][True]; [1][:]; {}[1, 2]; t"a"(); (x for x in y)(); [1][0, 1] = 2
def f():~ try: pass~ finally:~  for x in y:~   break~  else: return; for x in y:~ try: break~ finally:~  continue~  def g(): return'''
for source in sources.replace("\n", "; ").replace(r"\N{DASH}", "").split("; "):
    with warnings.catch_warnings(record=True, action="always") as seen:
        compile(source.replace("~", "\n"), "file", "exec")
    print(source, [(w.category.__name__, w.filename, w.lineno, str(w.message)) for w in seen])
with warnings.catch_warnings(action="error"):
    try:
        exec("y = x is 1")
    except SyntaxError as e:
        print(e, e.offset, e.end_offset)
