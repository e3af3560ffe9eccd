def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except Exception as e:
            print(expression, "!!", type(e).__name__, e)


def run(statement):
    try:
        exec(statement, globals())
    except Exception as e:
        print(statement.splitlines()[0], "!!", type(e).__name__, e)


import types


class Meta(type):
    @classmethod
    def __prepare__(mcs, name, bases, **options):
        return {"prepared": options}

    def __new__(mcs, name, bases, namespace, **options):
        return super().__new__(mcs, name, bases, namespace, **options)

    def __call__(cls, *args, **kwargs):
        return super().__call__(*args, **kwargs)


class Named:
    def __set_name__(self, owner, name):
        self.name = owner.__name__, name


class A(metaclass=Meta):
    "Doc."

    size: int
    label = Named()

    def __init_subclass__(cls, tag=None):
        cls.tag = tag

    def who(self):
        proxy = super()
        return ["A", proxy.__thisclass__]

    @classmethod
    def make(cls):
        return cls

    @staticmethod
    def add(a, b):
        return a + b

    @property
    def area(self):
        "The area."
        return 1

    def __repr__(self):
        return "a"


class B(A, tag=1):
    def who(self):
        return ["B", *super().who()]


class C(A):
    def who(self):
        return ["C", *super(C, self).who()]

    def __eq__(self, other):
        return True


class D(B, C): ...


class Slotted:
    __slots__ = ("x", "__y")


class Mixed(Slotted): ...


class Other:
    __slots__ = "z"


class Reversed(type):
    def mro(cls):
        return [cls, *reversed(cls.__bases__), object]


class Plain: ...


class Doc(property): ...


class Holder:
    @Doc
    def spam(self):
        "Spam."


class Module(types.ModuleType): ...


m, p = Mixed(), Plain()
m.x, m.w = 1, 2
show(*r"""
D.__mro__; D().who(); B.tag; B.prepared; A.label.name; A.__subclasses__(); D.__base__; A.__doc__; D.__doc__; A.__annotations__; B.__annotations__; int.__annotations__; C.__hash__; C() != 1
type(A); A.__name__; A.__module__; A.__type_params__; type.__name__; type(type); object.__bases__; object.__base__; int.__subclasses__()[0]; type(); type("X", (), {}); type("X", [], {})
type("X", (A, A), {}); type("X", (A, B), {}); type("X", (int, str), {}); type("X", (bool,), {}); type("X", (Slotted, Other), {}); type("X", (1,), {}); type("X", (), {}, a=1)
type("X", (), {"__qualname__": 1}); type("X", (int,), {"__slots__": "a"}); type("X", (), {"__slots__": "a", "a": 1}); type("X", (), {"__slots__": ["1"]}); type("X", (tuple,), {"__slots__": ["a"]})
type("X", (OSError, KeyError), {}).__base__; type("X", (OSError, SyntaxError), {}); Reversed("X", (Plain, Named), {}).__mro__; type("X", (A, Reversed("Y", (Plain,), {})), {})
Slotted().x; setattr(Slotted(), "q", 1); Slotted.x; sorted(vars(Slotted))[:2]; vars(m); m.__getstate__(); m.__reduce_ex__(2)[1:]; p.__reduce_ex__(0)[1:]; Plain(1); object(1); p.__init__(1)
setattr(m, "__class__", Plain); setattr(p, "__class__", int); setattr(p, "__class__", Named) or type(p); setattr(p, "__dict__", 1); setattr(p, "__dict__", {"k": 1}) or p.k; format(p, "x")
setattr(int, "a", 1); setattr(A, "__name__", 1); delattr(A, "__name__"); setattr(D, "__bases__", (C,)) or D.__mro__; setattr(A, "__bases__", (D,)); dir(Other); dir(m)[-2:]
A().who; A.make; A.add(1, 2); vars(A)["add"](1, 2); vars(A)["make"].__name__; A().who.__name__; A.make == A.make; A().who == A().who; A.area.__doc__; A.area.__name__; setattr(A(), "area", 1)
Holder.spam.__doc__; type(Holder.spam); Doc(A.area.fget).__doc__; Doc(doc="d").setter(len).__doc__; property().__get__(1); types.MethodType(len, "ab")(); types.MethodType(1, 1); staticmethod(len); classmethod(len).__func__
len; len.__self__; len.__module__; str.join; str.__add__; "".join.__self__; [].append.__qualname__; type("".__add__); vars(dict)["fromkeys"]; vars(type)["__name__"]; dict.fromkeys.__self__
super(B, B()); super(B); super(B, 1); super(1); super(B, B).make(); super(B, B()).nothing; super(B, B()).area; super()
type(None)(); type(...)(1); bool(NotImplemented); None.__eq__(1); None.__bool__(); Module("m", "d"); vars(Module("m")); types.ModuleType("m").x; types.ModuleType("m").__annotations__
types.SimpleNamespace({"a": 1}, b=2); types.SimpleNamespace(a=1) == types.SimpleNamespace(a=1); types.SimpleNamespace(a=1).__replace__(b=1); types.new_class("N", (list[int],)).__orig_bases__
""".replace("\n", "; ").strip("; ").split("; "))
run("class Bad:\n class a:\n  def __set_name__(*a): raise KeyError(1)\n b = a()")
