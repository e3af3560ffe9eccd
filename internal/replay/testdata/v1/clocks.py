import datetime
import os
import random
import secrets
import time
import uuid

began = time.monotonic()
time.sleep(0.01)
print(time.time(), datetime.datetime.now(), time.process_time(), os.times())
print(random.random(), random.sample(range(100), 5), uuid.uuid4(), secrets.token_hex(8), os.urandom(40).hex())
print(await approve(), time.monotonic() - began, random.random())
print({"a", "b", "c", "d", 1.5, (1, "e")}, hash("text"))
await hang()
