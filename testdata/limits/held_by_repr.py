# expect: stopped
class Big:
    def __repr__(self):
        return "x" * 10**7
class Nested:
    def __repr__(self):
        return repr([Big(), Nested()])
repr(Nested())
