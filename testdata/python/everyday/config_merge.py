import tomllib, configparser, os, copy, types, argparse, shlex, pprint

c = tomllib.loads('[a]\nx=1_000\nd=2024-01-01T00:00:00Z\n[[a.s]]\nn="""x\\\n  y"""\n[b]\nf={p=1.5,q=[true]}')
pprint.pprint(c, sort_dicts=False, indent=2, width=60, depth=3)
p = argparse.ArgumentParser(prog="x", description="Do.")
p.add_argument("f", nargs="*")
p.add_argument("-n", type=int, default=3, help="count (%(default)s)")
p.add_argument("--dry-run", action=argparse.BooleanOptionalAction)
print(
    p.parse_args(shlex.split('"a b" c -n 4 --no-dry-run')),
    types.SimpleNamespace(**c["b"]),
    os.environ.get("NOPE", "d"),
    os.path.expandvars("$NOPE"),
)
print(p.format_help())
