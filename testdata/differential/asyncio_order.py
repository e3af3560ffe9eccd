# Random tasks that use every primitive and cancel each other. Each event is logged with the loop's turn.
import asyncio

state = 1


def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 24) % n


def script(depth, kinds):
    return [(kinds[below(len(kinds))], below(60), script(depth - 1, kinds), script(depth - 1, kinds)) for _ in range(below(4) if depth else 0)]


class World:
    def __init__(self):
        self.log, self.tasks, self.turn, self.names = [], [], 0, 0
        self.lock, self.semaphore, self.event = asyncio.Lock(), asyncio.Semaphore(2), asyncio.Event()
        self.queue, self.condition, self.barrier = asyncio.Queue(1), asyncio.Condition(), asyncio.Barrier(2)

    def spawn(self, steps, create=asyncio.create_task, **options):
        self.tasks.append(task := create(self.play(steps), **options))
        return task

    async def play(self, steps):
        name = self.names = self.names + 1
        for kind, n, left, right in steps:
            try:
                result = await getattr(self, "do_" + kind)(n, left, right)
                self.log.append((self.turn, name, kind, result))
            except (Exception, asyncio.CancelledError) as e:
                self.log.append((self.turn, name, kind, repr(e), asyncio.current_task().cancelling()))
                if n % 3:
                    raise
        return name

    async def do_sleep(self, n, left, right):
        for _ in range(1 + n % 3):
            await asyncio.sleep(0)

    async def do_fail(self, n, left, right):
        raise ValueError(n)

    async def do_spawn(self, n, left, right):
        self.spawn(left, eager_start=n % 4 == 0)

    async def do_await(self, n, left, right):
        return await self.spawn(left)

    async def do_cancel(self, n, left, right):
        return self.tasks[n % len(self.tasks)].cancel(*["why"][: n % 2])

    async def do_gather(self, n, left, right):
        return repr(await asyncio.gather(self.spawn(left), self.spawn(right), return_exceptions=n % 2))

    async def do_wait(self, n, left, right):
        when = [asyncio.ALL_COMPLETED, asyncio.FIRST_COMPLETED, asyncio.FIRST_EXCEPTION][n // 3 % 3]
        done, _ = await asyncio.wait([self.spawn(left), self.spawn(right)], return_when=when, timeout=None if n % 5 else 0)
        return len(done)

    async def do_completed(self, n, left, right):
        # CPython holds the tasks in a set, so only with one does the order not depend on addresses.
        ending = asyncio.as_completed([self.spawn(left)], timeout=None if n % 5 else 0)
        return [await each for each in ending] if n % 2 else [each.result() async for each in ending]

    async def do_shield(self, n, left, right):
        return await asyncio.shield(self.spawn(left))

    async def do_timeout(self, n, left, right):
        if n % 2:
            return await asyncio.wait_for(self.spawn(left), [0, None, 100][n % 3])
        async with asyncio.timeout(None) as limit:
            await self.play(left)
            limit.reschedule(0)
            await self.play(right)

    async def do_group(self, n, left, right):
        async with asyncio.TaskGroup() as group:
            # As above, only one.
            self.spawn(left, group.create_task)
            await self.play([right, []][n % 2])

    async def do_lock(self, n, left, right):
        async with self.lock:
            await self.do_sleep(n, left, right)

    async def do_semaphore(self, n, left, right):
        async with self.semaphore:
            await self.do_sleep(n, left, right)
        return self.semaphore.locked()

    async def do_event(self, n, left, right):
        return await self.event.wait() if n % 2 else self.event.set() if n % 4 else self.event.clear()

    async def do_queue(self, n, left, right):
        if n % 2:
            return await self.queue.put(n)
        if n % 10 == 0:
            return await self.queue.join() if n % 20 else self.queue.shutdown(n > 0)
        return await self.queue.get(), self.queue.task_done()

    async def do_condition(self, n, left, right):
        async with self.condition:
            return await self.condition.wait() if n % 2 else self.condition.notify(n % 3)

    async def do_barrier(self, n, left, right):
        return await (self.barrier.wait if n % 7 else self.barrier.reset if n % 2 else self.barrier.abort)()


async def scenario(scripts):
    world = World()
    asyncio.get_running_loop().set_exception_handler(lambda *_: None)
    for steps in scripts:
        world.spawn(steps)
    for world.turn in range(40):
        await asyncio.sleep(0)
    for event in world.log:
        print(" ", *event)
    while running := [task for task in world.tasks if task.cancel()]:
        await asyncio.sleep(0)


KINDS = "await gather wait completed shield timeout group lock semaphore event queue condition barrier".split()
for number in range(780):
    kinds = ["sleep", "cancel", "fail", "spawn", KINDS[below(len(KINDS))]] + [KINDS[number % len(KINDS)]] * 4
    print(number, kinds[-2:])
    asyncio.run(scenario([script(3, kinds) for _ in range(6)]))
