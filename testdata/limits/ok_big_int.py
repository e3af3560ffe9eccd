# expect: finishes
import math
print(math.factorial(20_000).bit_length(), (3**200_000).bit_length(), pow(3, 2**2048, 2**2048 - 1) % 1000)
