# expect: stopped
from decimal import Decimal, getcontext
getcontext().prec = 10**7
Decimal(2).ln()
