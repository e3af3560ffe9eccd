# expect: stopped
import sys
sys.setrecursionlimit(10**9)
source = "exec(source)"
exec(source)
