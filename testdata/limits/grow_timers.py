# expect: stopped
import asyncio
loop = asyncio.new_event_loop()
while True:
    loop.call_later(1000, print, "x" * 999 + str(id(loop)))
