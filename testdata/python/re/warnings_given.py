import re
import warnings

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    print(re.sub("a", "b", "AAaaa", 2), re.subn("a", "b", "Aa", 0, re.I), re.split(",", "a,b,c", 1))
    print(re.findall("[[:alpha:]]", "a]"))
for warning in caught:
    print(warning.category.__name__, warning.message)
