# expect: stopped
import json, sys
sys.setrecursionlimit(10**9)
def default(value):
    return json.dumps([value], default=default)
default(object())
