import os, sys, traceback, typing


def fail(amount):
    doubled = amount * 2
    raise ValueError


errors = []
for amount in 1, 2:
    try:
        fail(amount)
    except ValueError as error:
        errors.append(error.__traceback__.tb_next)
print([dict(tb.tb_frame.f_locals) for tb in errors], errors[0].tb_frame is errors[0].tb_frame)
traceback.clear_frames(errors[0])
print(dict(errors[0].tb_frame.f_locals), errors[0].tb_frame.f_lineno)
exec(compile("print('renamed')", "<text>", "exec").replace(co_name="template"))
print([c.co_name for c in compile("def f(): pass\nclass C: pass", "<text>", "exec").co_consts if hasattr(c, "co_name")])

sys.stdout.flush()
saved, file = os.dup(1), os.open("captured.txt", os.O_RDWR | os.O_CREAT)
os.dup2(file, 1)
os.close(file)
print("into the file", flush=True)
os.write(saved, b"past it\n")
os.dup2(saved, 1)
os.close(saved)
print(open("captured.txt").read())
with open("captured.txt", "rb", buffering=0) as first:
    twin = os.dup(first.fileno())
    first.read(5)
print(os.read(twin, 3))
os.close(twin)
try:
    os.close(twin)
except OSError as error:
    print(error)


class Form(typing._SpecialForm, _root=True):
    pass


@Form
def Secret(self, item):
    return typing._GenericAlias(self, (typing._type_check(item, "Needs a type."),))


print(Secret[int], Secret["Later"].__args__, typing.List[int] is typing.List[int], typing.Literal[1] == typing.Literal[True])
print(typing._eval_type(typing.List["int"], {}, {}, ()), typing._type_repr(fail))

import ast

tree = ast.parse("def f(a, b):\n    c = a + b\n    return c + d")
ODD = {"a": ".self", "b": "class", "c": "@py_assert1", "d": "$given"}
for node in ast.walk(tree):
    for field in {"id", "arg"} & set(node._fields):
        setattr(node, field, ODD[getattr(node, field)])
tree.body[0].name = "<builder:'/'>"
names = {"$given": 4}
exec(compile(tree, "<tree>", "exec"), names)
print(names["<builder:'/'>"](1, **{"class": 2}), ast.unparse(tree))
