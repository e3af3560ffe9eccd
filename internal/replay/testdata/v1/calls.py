import asyncio
import datetime


async def later(n):
    await asyncio.sleep(n / 100)
    return await echo(n)


print(echo.__doc__, echo, await echo({"id": 2**70, "day": datetime.date(2026, 1, 2), "price": 1.0}))
print([await done for done in asyncio.as_completed(map(later, (3, 1, 2)))])
print(await asyncio.gather(fail(), refuse(), reject(), approve(), approve(), return_exceptions=True))
try:
    await asyncio.wait_for(hang(), 0.01)
except TimeoutError:
    print("too slow")
try:
    absent()
except NameError as e:
    print(e)
raise SystemExit(3)
