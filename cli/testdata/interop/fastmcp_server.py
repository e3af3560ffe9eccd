"""A shop, served by FastMCP."""

from dataclasses import dataclass

from fastmcp import FastMCP
from fastmcp.tools import ToolResult

server = FastMCP("shop")
stock = {"pen": 3, "ink": 0, "pad": 8}


@dataclass
class Item:
    name: str
    count: int


@server.tool
def list_items() -> list[Item]:
    return [Item(name, count) for name, count in stock.items()]


@dataclass
class Verdict:
    result: str


@server.tool
def inspect_shop() -> Verdict:
    return Verdict("clean")


@server.tool
def motto() -> str:
    return "[sic] we sell"


@server.tool
def audit() -> ToolResult:
    return ToolResult(content="The count is a day old.", structured_content={"total": sum(stock.values())})


@server.tool(annotations={"destructiveHint": True})
def discard(name: str) -> int:
    return stock.pop(name)


@server.resource("shop://hours")
def hours() -> str:
    return "9 to 5"


@server.prompt
def advert(item: str) -> str:
    return f"Praise the {item}."


server.run(show_banner=False)
