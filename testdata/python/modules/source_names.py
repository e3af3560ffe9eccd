"""Names of ast and tokenize that packages use though few scripts do."""

import ast
import re
import tokenize
from _ast import AST, Add, PyCF_ONLY_AST

print(Add is ast.Add, AST is ast.AST, PyCF_ONLY_AST, ast.PyCF_TYPE_COMMENTS, ast.PyCF_OPTIMIZED_AST)
for name in "Param AugLoad AugStore Suite slice Index ExtSlice".split():
    print(getattr(ast, name).__mro__)
print(ast.dump(ast.Param()), ast.dump(ast.Index(ast.Constant(1))), ast.dump(ast.ExtSlice([ast.Constant(1)])))

SOURCE = "x **= rb'a\\'' + 0x_f + 1.e-3j # c\nf'''t''' \\\n\"open\\\n -> ... 0o7 0b1 1e5 .5"
for name in """Binnumber ContStr Decnumber Double Double3 Expfloat Funny Hexnumber Ignore Octnumber PlainToken Pointfloat
        PseudoExtras PseudoToken Single Single3 Special String Token Triple""".split():
    print(name, [found[0] for found in re.finditer(getattr(tokenize, name), SOURCE) if found[0]])
print([found.span(1) for found in re.finditer(tokenize.PseudoToken, SOURCE)])
print(sorted(tokenize.single_quoted), len(tokenize.triple_quoted), len(tokenize.endpats), tokenize.endpats["Rb'''"])
print(tokenize.group("a", "b"), tokenize.maybe("a"), tokenize.any("a"), tokenize.tabsize)
