import asyncio

async def pages(name):
    try:
        for i in range(5):
            await asyncio.sleep(0)
            yield i
    finally:
        print("closed", name)

async def first(name):
    async for page in pages(name):
        return page

async def main():
    async for page in pages("break"):
        break
    for turn in range(3):
        print("turn", turn)
        await asyncio.sleep(0)
    print(await first("return"))
    await asyncio.sleep(0.001)
    kept = pages("kept")
    async for page in kept:
        break
    await asyncio.sleep(0.001)
    print(await anext(kept))
    async for page in pages("last"):
        break

asyncio.run(main())
print("end")
