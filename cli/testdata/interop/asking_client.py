"""Runs script.txt through `sandboa mcp` with the Python SDK, and answers the dialogs.

Usage: python asking_client.py legacy|auto
"""

import asyncio
import sys
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters, types

dialogs: list[str] = []


async def answer(context: Any, question: Any) -> types.ElicitResult:
    dialogs.append(question.message)
    if '"pad"' in question.message:
        return types.ElicitResult(action="decline")
    return types.ElicitResult(action="accept", content={"name": "grace"} if "asks:" in question.message else {})


async def roots(context: Any) -> types.ListRootsResult:
    return types.ListRootsResult(roots=[types.Root(uri=Path.cwd().as_uri())])


async def main(mode: Any) -> None:
    gateway = StdioServerParameters(command="sandboa", args=["mcp", "--config", "sandboa.json"])
    async with Client(gateway, mode=mode, elicitation_callback=answer, list_roots_callback=roots) as client:
        assert (client.protocol_version >= "2026-07-28") == (mode == "auto"), client.protocol_version
        for _ in range(600):
            if "unavailable" not in (await client.list_tools()).tools[0].description:
                break
            await asyncio.sleep(0.2)
        stubs = (await client.call_tool("search_tools", {"query": "members"})).content[0].text
        assert ") -> list[Member]" in stubs, stubs

        result = await client.call_tool("run_python", {"code": Path(__file__).with_name("script.txt").read_text()})
        text = result.content[0].text
        assert text.startswith("all is well") and "audit returned more than its value" in text, text
        assert 'shop/discard {"name":"ink"}' in dialogs[0] and "files/write_file" in dialogs[0], dialogs

        assert "shop_advert" in [prompt.name for prompt in (await client.list_prompts()).prompts]
        assert (await client.get_prompt("shop_advert", {"item": "pad"})).messages[0].content.text == "Praise the pad."


asyncio.run(main(sys.argv[1]))
