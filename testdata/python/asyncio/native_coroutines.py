import asyncio, inspect, types

async def main():
    result = asyncio.sleep(0, "awaited")
    print(isinstance(result, types.CoroutineType))
    if inspect.iscoroutine(result):
        result = await result
    print(result)

asyncio.run(main())
