from __future__ import annotations
import dataclasses as dc, typing as t, json, enum, datetime, types


class St(enum.StrEnum):
    OPEN = enum.auto()
    DONE = enum.auto()


@dc.dataclass(frozen=True, slots=True, order=True, kw_only=True)
class Tag:
    name: str
    w: float = dc.field(default=1.0, compare=False, metadata={"u": "kg"})


@dc.dataclass
class Task:
    id: int
    st: St = St.OPEN
    tags: list[Tag] = dc.field(default_factory=list)
    due: datetime.date | None = None
    parent: t.Optional[Task] = None
    n: t.ClassVar[int] = 0
    seed: dc.InitVar[int] = 0

    def __post_init__(self, seed):
        type(self).n += 1


def build(tp, v):
    o, a = t.get_origin(tp), t.get_args(tp)
    if v is None:
        return None
    if o in (t.Union, types.UnionType):
        return build(a[0], v)
    if o is list:
        return [build(a[0], x) for x in v]
    if dc.is_dataclass(tp):
        h = t.get_type_hints(tp)
        return tp(**{k: build(h[k], x) for k, x in v.items()})
    return tp.fromisoformat(v) if tp is datetime.date else tp(v)


x = build(Task, {"id": "1", "st": "done", "tags": [{"name": "a"}], "due": "2024-02-29", "parent": {"id": 2}})
print(
    x,
    json.dumps(dc.asdict(x), default=str),
    t.get_type_hints(Task),
    [(f.name, f.type) for f in dc.fields(Task)],
    dc.fields(Tag)[1].metadata,
    sep="\n",
)
try:
    x.tags[0].name = "b"
except dc.FrozenInstanceError as e:
    print(e)
import pprint, copy

pprint.pp(x, width=50)
print(copy.replace(x.tags[0], w=2), dc.astuple(x.tags[0]))
