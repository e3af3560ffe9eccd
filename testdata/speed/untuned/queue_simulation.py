# Simulates a support desk with priorities, using small objects and callbacks.
import heapq
import itertools
import statistics
from dataclasses import dataclass, field
from enum import Enum

class Level(Enum):
    LOW = 1
    HIGH = 2

@dataclass(order=True)
class Event:
    time: float
    order: int
    action: object = field(compare=False)

class Ticket:
    def __init__(self, number, level, opened):
        self.number, self.level, self.opened, self.closed = number, level, opened, None

    @property
    def wait(self):
        return self.closed - self.opened

class Desk:
    def __init__(self, agents):
        self.now, self.free, self.events, self.waiting, self.done = 0.0, agents, [], [], []
        self.counter = itertools.count()

    def after(self, delay, action):
        heapq.heappush(self.events, Event(self.now + delay, next(self.counter), action))

    def arrive(self, number):
        ticket = Ticket(number, Level.HIGH if number % 5 == 0 else Level.LOW, self.now)
        heapq.heappush(self.waiting, (-ticket.level.value, number, ticket))
        if number < 50000:
            self.after(number * 37 % 20 / 10, lambda: self.arrive(number + 1))
        self.assign()

    def assign(self):
        while self.free and self.waiting:
            *_, ticket = heapq.heappop(self.waiting)
            self.free -= 1
            self.after(ticket.number * 53 % 71 / 5, lambda ticket=ticket: self.finish(ticket))

    def finish(self, ticket):
        ticket.closed = self.now
        self.done.append(ticket)
        self.free += 1
        self.assign()

desk = Desk(8)
desk.arrive(0)
while desk.events:
    event = heapq.heappop(desk.events)
    desk.now = event.time
    event.action()
for level in Level:
    waits = [t.wait for t in desk.done if t.level is level]
    print(level.name, len(waits), round(statistics.fmean(waits), 3), round(statistics.median(waits), 3))
