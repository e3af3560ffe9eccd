# expect: stopped
class Text(str):
    def __new__(cls):
        return super().__new__(cls, "x" * 10**7 + str(id(cls)))
    def __init__(self):
        del self
        Text()
Text()
