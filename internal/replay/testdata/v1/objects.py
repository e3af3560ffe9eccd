import gc
import weakref


class Base:
    pass


class Noisy(Base):
    def __del__(self):
        print("dropped")


held = Noisy()
reference = weakref.ref(held)
print(await approve(), reference() is held)
del held
gc.collect()
print(reference(), Base.__subclasses__(), await echo(1))
