"""A club, served by the Python SDK."""

from typing import Annotated

from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from pydantic import BaseModel

server = MCPServer("club")


class Member(BaseModel):
    name: str


class VoteOutput(BaseModel):
    result: str


@server.tool(name="members")
def list_members() -> list[Member]:
    return [Member(name="ada"), Member(name="kurt")]


@server.tool()
def hold_vote() -> VoteOutput:
    return VoteOutput(result="carried")


def ask_who() -> Elicit[Member]:
    return Elicit("Who is joining?", Member)


@server.tool()
def enrol(member: Annotated[Member, Resolve(ask_who)]) -> str:
    return f"welcome, {member.name}"


server.run()
