# expect: stopped
from collections import deque
queue = deque()
while True:
    queue.append([len(queue)])
