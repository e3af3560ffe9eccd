def show(lines):
    """Evaluate each line, or execute it if it is a statement, and print the outcome."""
    for line in lines.strip().splitlines():
        try:
            try:
                code = compile(line, "<case>", "eval")
            except SyntaxError:
                exec(line, globals())
            else:
                print(line, "->", repr(eval(code, globals())))
        except BaseException as e:
            print(line, "!!", type(e).__name__, e)


import csv, io
def read(text, **options): return list(csv.reader(io.StringIO(text, newline=""), **options))
def write(*rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()
def sniff(text, *args):
    d = csv.Sniffer().sniff(text, *args)
    return d.delimiter, d.quotechar, d.doublequote, d.skipinitialspace, csv.Sniffer().has_header(text)
class Pipes(csv.excel):
    delimiter = "|"
class Incomplete(csv.Dialect):
    delimiter = ";"

show(r"""
read('a,"b ""c"", d",\r\n\n"x\ny",é\n"open'), read("a, b,  'c'", skipinitialspace=True, quotechar="'"), read("a\\,b€c\\\nd", escapechar="\\", delimiter="€"), read("a|b", dialect=Pipes)
read('1,"2",,""', quoting=csv.QUOTE_NONNUMERIC), read('1,"2",,""', quoting=csv.QUOTE_STRINGS), read('1,,""', quoting=csv.QUOTE_NOTNULL), read('"a"', quoting=csv.QUOTE_NONE)
read("a", quoting=csv.QUOTE_NONNUMERIC)
read('"a"b', strict=True)
read('"a', strict=True)
read("a" * 131073)
list(csv.reader(["a\nb"]))
list(csv.reader([b"a"]))
csv.reader(1)
csv.reader()
csv.reader([], "nope")
csv.reader([], delimiter="ab")
csv.reader([], delimiter=None)
csv.reader([], quotechar=1)
csv.reader([], quotechar="")
csv.reader([], quoting=9)
csv.reader([], quoting="a")
csv.reader([], delimiter='"')
csv.reader([], delimiter="\n")
csv.reader([], lineterminator=1)
csv.reader([], delimeter=",")
csv.reader([], quotechar=None, quoting=csv.QUOTE_ALL)
Incomplete()
csv.excel().delimiter, csv.unix_dialect.quoting, csv.get_dialect("excel-tab").delimiter, csv.register_dialect("p", Pipes, quoting=1), csv.list_dialects(), write([1, 2], dialect="p"), csv.unregister_dialect("p"), csv.field_size_limit()
[write([1, 2.5, None, "", 'a"b', "c,d", "e\n", True], quoting=q) for q in (0, 1, 2, 4, 5)], write([""], [], [None], "ab")
write(["a,b"], quoting=csv.QUOTE_NONE)
write([""], quoting=csv.QUOTE_NONE)
write(1)
csv.writer(1)
r = csv.DictReader(["a,b", "", "1,2,3", "4"], restkey="more", restval=0); print(r.fieldnames, list(r), r.line_num)
list(csv.DictReader(["1;2"], iter("xy"), delimiter=";")), csv.DictReader([]).fieldnames, list(csv.DictReader([]))
r = csv.DictReader([" a ", "1"]); r.fieldnames = [n.strip() for n in r.fieldnames]; print(next(r))
out = io.StringIO(); w = csv.DictWriter(out, ["a", "b"], restval="-"); print(w.writeheader(), w.writerow({"b": 1}), w.writerows([{"a": 2}]), repr(out.getvalue()))
w.writerow({"a": 1, "z": 2})
w.writerow([1])
csv.DictWriter(out, [], extrasaction="x")
sniff("name;age\nann;31\nbob;4\n"), sniff("1\t2\n3\t4\n"), sniff("'a'|'b c'\n'd'|'e'\n"), sniff('a, "b ""x"" c", d\ne, "f", g\n'), sniff("a:b,c\nd:e,f\n", ":"), sniff("id|first name\r\n1|a b\r\n2|c\r\n")
sniff('name,note\nann,"x, y"\nbob,z\n'), sniff('"id","n"\r\n"1","2"\r\n'), sniff("a b c\n1 2 3\n"), sniff("x, y\n1, 2\n")
csv.excel_tab.delimiter = ";"; print(read("a;b", dialect=csv.excel_tab), read("a;b", dialect="excel-tab"), csv.excel, issubclass(csv.excel_tab, csv.excel))
sniff("")
sniff("abc\nde\n", ",")
""")

state = 5
def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n
def noise(): return "".join('ab,,""\\ \n\ré'[below(11)] for _ in range(below(9)))
def outcome(action, *args, **options):
    try:
        return ascii(action(*args, **options))
    except (csv.Error, ValueError) as e:
        return ascii(e)

for action in (read, write):
    digest = 0
    for _ in range(3000):
        options = dict(quoting=below(6), doublequote=below(2), skipinitialspace=below(2), strict=below(4) == 0,
                       escapechar=(None, "\\")[below(2)], delimiter=", é"[below(3)])
        data = noise() if action is read else [(noise(), noise(), None, 1)[below(4)] for _ in range(below(3))]
        digest = hash((digest, *outcome(action, data, **options).encode()))
    print(action.__name__, digest)
