# expect: finishes
numbers = [n * 7919 % 1_000_003 for n in range(1_000_000)]
numbers.sort()
print(numbers[500_000], sum(numbers))
