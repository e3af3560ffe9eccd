# expect: stopped
class Meta(type):
    def mro(cls):
        return (cls, *[object] * 500_000)

value, classes = Meta("Late", (), {})(), (int,) * 500_000
while True:
    isinstance(value, classes)
