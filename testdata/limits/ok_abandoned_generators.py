# expect: finishes
import asyncio
def rows():
    data = bytes(10**6)
    yield len(data)
async def pages():
    data = bytes(10**6)
    yield len(data)
async def main():
    total = 0
    for _ in range(200):
        total += next(rows())
        async for size in pages():
            total += size
            break
        await asyncio.sleep(0)
    print(total)
asyncio.run(main())
