# Model orders with dataclasses and enums: build, compare, hash, replace and total them.
from dataclasses import asdict, dataclass, field, replace
from enum import Enum


class Status(Enum):
    OPEN = "open"
    PAID = "paid"
    VOID = "void"


@dataclass(frozen=True, order=True)
class Product:
    category: str
    sku: int


@dataclass(slots=True)
class Line:
    product: Product
    quantity: int = 1
    cents: int = 0

    @property
    def total(self) -> int:
        return self.quantity * self.cents


@dataclass
class Order:
    id: int
    status: Status
    lines: list[Line] = field(default_factory=list)

    def total(self) -> int:
        return sum(line.total for line in self.lines)


check = 0
for rnd in range(5):
    orders = []
    for i in range(4000):
        order = Order(id=i, status=Status(("open", "paid", "void")[i % 3]))
        for k in range(1 + i % 5):
            order.lines.append(Line(Product("abc"[k % 3], (i + k) % 200), quantity=1 + k, cents=i * 31 % 997))
        orders.append(order)
    sold = {}
    for order in orders:
        if order.status is not Status.VOID:
            for line in order.lines:
                sold[line.product] = sold.get(line.product, 0) + line.quantity
    paid = [replace(o, status=Status.PAID) for o in orders if o.status == Status.OPEN]
    check += sum(o.total() for o in paid) + sorted(sold)[7].sku + len(repr(orders[:100])) + len(asdict(orders[4])["lines"])
print(check)
