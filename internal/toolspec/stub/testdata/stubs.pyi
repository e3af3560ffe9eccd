class Person(TypedDict):
    name: str

class Ticket(TypedDict):
    id: int  # unique in a project
    opened: Annotated[str, "date-time"]
    parent: Ticket | None
    owner: NotRequired[Person]
    details: dict[str, Any]

class Ticket2(TypedDict):
    id: int  # unique in a project
    opened: Annotated[str, "date-time"]
    parent: Ticket2 | None
    owner: NotRequired[Person]
    details: dict[str, Any]

Exception2 = TypedDict("Exception2", {
    "class": NotRequired[Literal[1]],
    "next": Exception2,
})

class ListResultRowsItem(TypedDict):
    n: NotRequired[int | None]

class ListResult(TypedDict):
    rows: NotRequired[list[ListResultRowsItem]]

async def bare() -> Any: ...

async def either(id: int | str | None = None, name: str | None = None) -> Any: ...

async def find(text: str, tags: list[str] | None = None) -> list[Ticket]:
    """Find tickets by text.

    Returns: the newest first.
    """

async def find_inside(text: str, tags: list[str] | None = None) -> list[Ticket2]:
    """Find tickets by text.

    Slow.

    Args:
        text: words to find

    This is the tool find-inside.

    Returns: the newest first.
    """

async def list_(order: Literal["asc", "de\"sc"] | None = "asc", *, from_: Exception2 | None, pair: list[str | float] | None = None, flags: dict[str, bool] = {"a": True}) -> ListResult:
    """This is the tool list.

    Returns: One page.
    """

async def loose(**kwargs: Any) -> list[list[Any]]: ...

async def whoami() -> Person | None:
    """Name the user.

    Returns: a person.
    """
