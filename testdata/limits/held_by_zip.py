# expect: stopped
def big():
    yield "x" * 10**7 + str(id(object()))
def nested():
    yield next(zip(big(), nested()))
next(nested())
