# expect: stopped
order = (object,) * 2_000_000

class Meta(type):
    def mro(cls):
        return order

kept = [Meta("Late", (), {}) for _ in range(500)]
