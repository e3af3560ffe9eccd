# expect: stopped
import re, sys
sys.setrecursionlimit(10**9)
def replace(match):
    return re.sub("a", replace, "a")
replace(None)
