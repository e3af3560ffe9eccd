# expect: finishes
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

with ThreadPoolExecutor(500) as pool:
    jobs = [pool.submit(lambda n: time.sleep(0.001) or n, n) for n in range(5000)]
    print(sum(job.result() for job in as_completed(jobs)))
