# expect: stopped
from decimal import Decimal, getcontext
getcontext().prec = 10**5
numbers = []
while True:
    numbers.append(Decimal(len(numbers) + 1) / 7)
