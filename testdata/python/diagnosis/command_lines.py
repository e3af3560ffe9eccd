import argparse, os, sys
os.environ["COLUMNS"] = "80"; sys.stderr = sys.stdout
def run(parse, *lines):
    for line in lines:
        try: print(parse(line.split()))
        except SystemExit as e: print("exit", e.code)
        except argparse.ArgumentError as e: print("raised", e)
p = argparse.ArgumentParser("tool", description="Does   things to %(prog)s. " * 5, epilog="The end.", formatter_class=argparse.ArgumentDefaultsHelpFormatter)
p.add_argument("source", help="where from"); p.add_argument("rest", nargs="*", type=int)
p.add_argument("-v", "--verbose", action="count", default=0, help="say more " * 9); p.add_argument("-n", "--number", type=int, default="3"); p.add_argument("--name", nargs="?", const="c")
p.add_argument("--point", nargs=2, type=float, metavar=("X", "Y")); p.add_argument("--tag", action="append", choices=["a", "b"], help="one of %(choices)s"); p.add_argument("--dry-run", action=argparse.BooleanOptionalAction)
g = p.add_argument_group("speed", "How fast.").add_mutually_exclusive_group(); g.add_argument("-f", action="store_true"); g.add_argument("-s", action="store_const", const=9); p.add_argument("--version", action="version", version="%(prog)s 1")
run(p.parse_args, "-h", "--version", "a", "a 1 -2 -vvn5 --name", "-f a --point 1 -2.5 --tag=a --ta b --no-dry-run 7", "-- -a")
p.exit_on_error = False
run(p.parse_args, "", "a x", "a -n", "a --n 1", "a --tag c", "a -fs", "a --point 1", "a --what", "a --verbose=1", "a 1 -v 2")
run(p.parse_known_args, "a --what 1"); run(p.parse_intermixed_args, "a 1 -v 2")
common = argparse.ArgumentParser(add_help=False); common.add_argument("--db", required=True)
top = argparse.ArgumentParser("git"); commands = top.add_subparsers(dest="command", required=True)
add = commands.add_parser("add", aliases=["a"], help="add files", parents=[common]); add.add_argument("files", nargs="+"); add.add_argument("to"); add.set_defaults(kind=1)
ex = commands.add_parser("exec"); ex.add_argument("program"); ex.add_argument("args", nargs=argparse.REMAINDER)
run(top.parse_args, "-h", "add -h", "a --db d x y z", "add x y", "", "nope", "exec ls -l a", "add x y --db d --more")
