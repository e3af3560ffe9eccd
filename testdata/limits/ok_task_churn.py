# expect: finishes
import asyncio
async def work(n):
    data = bytes(100_000)
    await asyncio.sleep(0)
    return data
async def main():
    total = 0
    for batch in range(100):
        total += sum(map(len, await asyncio.gather(*map(work, range(20)))))
    print(total)
asyncio.run(main())
