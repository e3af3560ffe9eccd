# expect: either
import asyncio
async def wait(inner):
    await inner
task = asyncio.get_event_loop().create_future()
for _ in range(30_000):
    task = asyncio.create_task(wait(task))
await asyncio.sleep(0)
task.cancel()
