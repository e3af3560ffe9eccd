# expect: stopped
import math, random
math.gcd(random.getrandbits(10**8), random.getrandbits(10**8))
