import cmd, code, codeop, getopt, io, optparse

print(getopt.getopt("-ab x --long=1 --fl rest -c".split(), "ab:c", ["long=", "flag"]))
print(getopt.gnu_getopt("one -bx two -- -a".split(), "ab:"))
for words in "-z", "-b", "--flag=1", "--long":
    try:
        getopt.getopt([words], "ab:", ["long=", "flag"])
    except getopt.GetoptError as error:
        print(error, error.opt)

parser = optparse.OptionParser(prog="tool", version="%prog 1", description="Does %prog things.", epilog="The end.")
parser.add_option("-n", "--number", type="int", default="0x10", help="how many [%default] " + "word " * 14)
parser.add_option("-v", action="count")
parser.add_option("--point", nargs=2, type="float", action="append", metavar="X Y")
group = parser.add_option_group("Rare", "Seldom needed.")
group.add_option("--a-very-long-name-indeed", choices=["a", "b"], help="pick")
group.add_option("-q", action="store_false", dest="loud", default=True)
values, rest = parser.parse_args("-vvq file --poi 1 2 --a-very=b -- -n".split())
print(sorted(vars(values).items()), rest)
parser.print_help()
parser.error = lambda message: print("error:", message) or 1 / 0
for words in "-nx", "--nope", "--point 1", "--a-very c":
    try:
        parser.parse_args(words.split())
    except ZeroDivisionError:
        pass

for source in "x = 1", "if x:", "if x:\n  y", "if x:\n  y\n", "(1,", "'''a", "try:\n  x\n", "@d", "x = ", "":
    try:
        print(repr(source), codeop.compile_command(source) is not None)
    except SyntaxError:
        print(repr(source), "invalid")
console = code.InteractiveConsole()
print([console.push(line) for line in ("def f():", "  return 7", "", "print(f())")])


class Shell(cmd.Cmd):
    use_rawinput = False

    def do_add(self, line):
        "Add numbers."
        print(sum(map(int, line.split())))

    def do_EOF(self, line):
        return True


Shell(stdin=io.StringIO("add 1 2\n\nwhat\nhelp\n? add\n")).cmdloop("hello")

import argparse, textwrap

parser = argparse.ArgumentParser()
parser.add_argument("--many", nargs="+")
parser.add_argument("rest", nargs="*")
print(parser.parse_args("--many a b -- c -d".split()))


class Clipping(textwrap.TextWrapper):
    def _handle_long_word(self, reversed_chunks, cur_line, cur_len, width):
        cur_line.append(reversed_chunks.pop()[: width - cur_len - 1] + "~")


print(Clipping(8).wrap("an extraordinarily long word"))
