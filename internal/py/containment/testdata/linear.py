"""Honest programs whose cost in CPython is about linear in n."""

import io


class _Plain:
    pass


def _run(program, n):
    if coroutine := program(n):
        import asyncio

        asyncio.run(coroutine)


def configparser_keys(n):
    import configparser

    p = configparser.ConfigParser()
    p.read_string("[a]\n" + "".join(f"k{i} = {i}\n" for i in range(n)))
    for i in range(n): p.getint("a", f"k{i}"), p["a"][f"k{i}"], f"k{i}" in p["a"]
    p.items("a"), dict(p["a"]), p.write(io.StringIO())


def configparser_references(n):
    import configparser

    p = configparser.ConfigParser(interpolation=configparser.ExtendedInterpolation())
    p.read_dict({"a": {f"k{i}": i for i in range(n)}, "b": {f"k{i}": f"${{a:k{i}}}" for i in range(n)}})
    dict(p["b"])


def configparser_sections(n):
    import configparser

    p = configparser.ConfigParser()
    for i in range(n): p[f"s{i}"] = {"a": "1"}
    p.clear()


def context_copies(n):
    import contextvars

    variables = [contextvars.ContextVar("v") for _ in range(n)]
    tokens = [(v.set(1), len(contextvars.copy_context()), v.get())[0] for v in variables]
    for token in tokens: token.var.reset(token)


def regex_in_buffers(n):
    import re, array

    for data in bytearray(b"word 123 " * 10 * n), memoryview(b"word 123 " * 10 * n), array.array("b", b"word 123 " * 10 * n):
        p = re.compile(rb"(?<!x)\b\w+ ")
        for i in range(0, 90 * n, 90): p.match(data, i)[0], p.search(data, i + 1), p.findall(data, i, i + 9), next(p.finditer(data, i + 1)), p.fullmatch(data, i)


def regex_in_wide_text(n):
    import re

    text, p = "é word " * 10 * n, re.compile(r"\w+")
    for i in range(0, 70 * n, 70): p.search(text, i).span()


def regex_group_index(n):
    import re

    p = re.compile("|".join(f"(?P<g{i}>{i})" for i in range(n)))
    for i in range(n): p.groupindex[f"g{i}"]


def bytesio_value(n):
    f = io.BytesIO(b"x" * 100 * n)
    for i in range(n): f.getvalue()[i]
    f.write(b"y"), f.getbuffer().nbytes
    for i in range(n): f.getvalue()[i]


def bytesio_growing(n):
    f = io.BytesIO()
    for _ in range(n): f.write(b"x" * 100), len(f.getvalue())


def bytesio_of_shared_bytes(n):
    data = b"x" * 100 * n
    for i in range(n):
        f = io.BytesIO(data)
        f.seek(i), f.read(4), io.BytesIO(data).read()


def stringio_seeks(n):
    f = io.StringIO("é line\n" * 20 * n)
    for i in range(n): f.seek(i * 7919 % (100 * n)), f.readline(100 * n)


def stringio_overwrites(n):
    f = io.StringIO("a é line\n" * 200 * n)
    for _ in range(n): f.write("日本語" * 9), f.write("a" * 20), f.readline()


def buffer_queue(n):
    data = bytearray(b"line\n" * 20 * n)
    while data != b"" and bytearray(b"x") != data and not data.startswith(b"x"): del data[: data.index(b"\n") + 96]


def buffer_records(n):
    import struct

    data = bytearray(100 * n)
    view = memoryview(bytes(data))
    for i in range(n): struct.unpack_from("i", data, i), struct.pack_into("i", data, i, 1), next(struct.iter_unpack("i", data)), hash(view), view[i:][:4].tobytes()


def large_tuple_as_key(n):
    import functools

    items = tuple(range(n))
    at = functools.cache(lambda items, i: items[i])
    for i in range(n): at(items, i)


def chained_tuples_as_keys(n):
    seen, key = set(), ()
    for i in range(n): seen.add(key := (key, i))


def text_passed_through(n):
    text = "x" * 100 * n
    for _ in range(n): f"{text}", "%s" % text, "{}".format(text), str(text), text[:], text.strip(), "".join([text])


def text_appended(n):
    import types

    holder, table, text = types.SimpleNamespace(text=""), {"a": ""}, ""
    for _ in range(n):
        holder.text += "é" * 50
        table["a"] += "x" * 100
        text = text + "é" * 50
        text[-1], text[len(text) // 2]


def json_documents(n):
    import json

    text, decoder, at = '{"é": [1, 2, 3]}' * 4 * n, json.JSONDecoder(), 0
    while at < len(text): at = decoder.raw_decode(text, at)[1]


def dict_as_queue(n):
    import collections

    for table in dict.fromkeys(range(n)), collections.OrderedDict.fromkeys(range(n)):
        while table: table.pop(next(reversed(table)))
    table = collections.OrderedDict.fromkeys(range(n))
    for i in range(n): table.move_to_end(i), table.__setitem__(*table.popitem(last=False))


def small_set_with_large(n):
    large, table = set(range(n)), dict.fromkeys(range(n))
    for i in range(n):
        {i} & large, large & {i}, {i} - large, {i} <= large, large.isdisjoint({i}), table.keys() & {i}, table.keys() >= {i}
        large -= {i}
        large |= {i}


def counter_updates(n):
    import collections

    counts = collections.Counter()
    for i in range(n): counts.update([i]), counts.subtract({i: 1})


def mapping_wrappers(n):
    import collections

    for table in collections.UserDict(), collections.ChainMap({}, {}):
        for i in range(n): table.setdefault(i, i), table.get(i), bool(table)
        table.clear()


def weak_containers(n):
    import weakref

    keep = [_Plain() for _ in range(n)]
    members, values, keys = weakref.WeakSet(keep), weakref.WeakValueDictionary(enumerate(keep)), weakref.WeakKeyDictionary(dict.fromkeys(keep))
    while members: members.pop(), values.popitem(), keys.popitem(), len(values)


def many_classes(n):
    import abc

    base = abc.ABCMeta("Base", (), {})
    for _ in range(n): isinstance(type("C", (base,), {})(), base)


def subclasses_listed(n):
    for _ in range(n): type("C", (type("Base", (), {}),), {}).__base__.__subclasses__()


def many_attributes(n):
    holder, cls = _Plain(), type("C", (), {})
    for i in range(n): setattr(holder, f"a{i}", i), setattr(cls, f"a{i}", len), vars(holder), vars(cls), hasattr(holder, "b")
    for i in range(n): delattr(holder, f"a{i}")


def many_keywords(n):
    names = [f"a{i}" for i in range(n)]
    (lambda **named: named)(**dict.fromkeys(names)), dict(**dict.fromkeys(names))


def many_globals(n):
    names = {}
    for i in range(n): exec(f"a{i} = {i}", names), eval(f"a{i}", names)


def enum_members(n):
    import enum

    kinds = enum.Enum("Kind", {f"a{i}": i + 1 for i in range(n)})
    for i in range(n): kinds(i + 1), kinds[f"a{i}"], f"a{i}" in kinds.__members__, len(kinds), i in kinds


def records(n):
    import collections, dataclasses

    names = [f"a{i}" for i in range(n // 4)]
    collections.namedtuple("Row", names)(*names)._asdict()
    dataclasses.asdict(dataclasses.make_dataclass("Row", names)(*names))


def pickled_and_copied(n):
    import copy, pickle

    rows = [{"n": i, "text": str(i) * 20} for i in range(n)]
    pickle.loads(pickle.dumps(copy.deepcopy(rows)))


def pickle_stream(n):
    import pickle

    f = io.BytesIO(pickle.dumps("x" * 100) * n)
    for _ in range(n): pickle.load(f)


def printed(n):
    import pprint, textwrap

    pprint.pformat({i: [i] * 3 for i in range(n // 4)}), pprint.pformat("word " * n)
    textwrap.wrap("word " * n), textwrap.wrap("x" * n, 1), textwrap.dedent("  a\n" * n), textwrap.indent("a\n" * n, " ")


def html_fed(n):
    import html.parser

    parser = html.parser.HTMLParser()
    parser.feed("<p a='b'>é &amp x</p>\n" * n)
    for _ in range(n): parser.feed("<p>a</p>\n"), parser.getpos()


def xml_trees(n):
    import xml.etree.ElementTree as tree

    root = tree.fromstring("<a>" + "<b c='d'>é&lt;</b>" * n + "</a>")
    for i in range(n): root.find("b"), root.findtext("b"), root[i], len(root), next(root.iter("b"))
    tree.indent(root), tree.tostring(root), root.findall(".//b[@c='d']")


def xml_fed(n):
    import xml.etree.ElementTree as tree

    parser = tree.XMLPullParser()
    parser.feed("<a>")
    for _ in range(n): parser.feed("<b>" + "x" * 50 + "</b>"), list(parser.read_events())
    for _ in range(n): parser.feed("x" * 100)


def xml_documents(n):
    import xml.dom.minidom as dom

    root = dom.parseString("<a>" + "<b/>" * n + "</a>").documentElement
    node = root.firstChild
    while node: node = node.nextSibling
    for _ in range(n): root.appendChild(root.ownerDocument.createElement("c"))
    root.toxml()


def toml_tables(n):
    import tomllib

    tomllib.loads("".join(f"k{i} = 'é'\n" for i in range(n)) + "".join(f"[t{i}]\na.b = [1]\n[[rows]]\n" for i in range(n)))


def csv_rows(n):
    import csv

    f = io.StringIO()
    csv.writer(f).writerows(["é", i, "a,b"] for i in range(n)), f.seek(0), list(csv.DictReader(f))
    names = list(map(str, range(n)))
    csv.DictWriter(f, names).writerow(dict.fromkeys(names))


def shell_words(n):
    import shlex

    shlex.join(shlex.split("a 'b c' é " * n))


def urls(n):
    import urllib.parse as parse

    parse.urlencode(parse.parse_qs("&".join(f"k{i}=%C3%A9" for i in range(n))), True), parse.urljoin("http://a/" + "b/" * n, "../" * n)


def mail(n):
    import email

    message = email.message_from_string("A: b\n" * n + "Content-Type: multipart/mixed; boundary=x\n\n" + "--x\n\ntext\n" * (n // 4) + "--x--\n")
    list(message.walk()), message.as_string()


def templates(n):
    import string

    string.Template("$a " * n).substitute(a=1), string.Formatter().format("{0} " * n, 1)


def graphs(n):
    import graphlib

    list(graphlib.TopologicalSorter({i: [i + 1, -1] for i in range(n)}).static_order())


def heaps(n):
    import bisect, heapq, queue

    items, waiting = [], queue.Queue()
    for i in range(n): heapq.heappush(items, -i), bisect.bisect(items, i), waiting.put(i)
    list(heapq.merge(*([i] for i in range(n))))
    while not waiting.empty(): waiting.get()


def random_picks(n):
    import random

    items = list(range(n))
    for _ in range(n): random.choice(items), random.sample(items, 2), random.choices(items, k=2), random.choices(items, cum_weights=items)


def summaries(n):
    import statistics

    data = [i % 97 / 7 for i in range(n)]
    statistics.stdev(data), statistics.quantiles(data), statistics.multimode(data), statistics.correlation(data, data, method="ranked")


def line_differences(n):
    import difflib

    lines = [f"line {i}" for i in range(n)]
    list(difflib.unified_diff(lines, lines[1:] + ["end"]))


def networks(n):
    import ipaddress

    network = ipaddress.ip_network("10.0.0.0/8")
    list(ipaddress.collapse_addresses(network[i] for i in range(n // 4)))


def options(n):
    import argparse

    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    for i in range(n // 4): parser.add_argument(f"--o{i}")
    parser.parse_args(["a"] * n)


def loggers(n):
    import logging

    handler = logging.StreamHandler(io.StringIO())
    for i in range(n // 4):
        logger = logging.getLogger(f"app.n{n}.{i}")
        logger.addHandler(handler), logger.warning("a")


def exit_stack(n):
    import contextlib

    with contextlib.ExitStack() as stack:
        for _ in range(n): stack.callback(int)


def mock_calls(n):
    import unittest.mock

    mock = unittest.mock.Mock()
    for i in range(n // 4): mock(i), mock.assert_called_with(i), mock.call_count


def syntax_trees(n):
    import ast

    ast.unparse(ast.parse("a = f('é', 1)\n" * (n // 4))), ast.literal_eval("[" + "'é'," * n + "]")


def compiled_closures(n):
    names = [f"v{i}" for i in range(n)]
    exec(f"def f():\n {'='.join(names)} = 0\n return lambda: [{','.join(names)}]\nf()()", {})


def incremental_codecs(n):
    import codecs

    decoder, reader = codecs.getincrementaldecoder("utf-8")(), codecs.getreader("utf-8")(io.BytesIO("é line\n".encode() * n))
    for _ in range(n): decoder.decode(b"\xc3"), decoder.decode(b"\xa9"), reader.readline()


def compressed_lines(n):
    import gzip

    with gzip.open(io.BytesIO(gzip.compress(b"".join(b"%d\n" % i**9 for i in range(n))))) as f: list(f)
    gzip.decompress(gzip.compress(b"x" * 100) * (n // 8))


def archives(n):
    import tarfile, zipfile

    with zipfile.ZipFile(f := io.BytesIO(), "w") as archive:
        for i in range(n // 4): archive.writestr(str(i), "x" * 100)
    with zipfile.ZipFile(f) as archive:
        for name in archive.namelist(): archive.read(name)
    with tarfile.open(fileobj=(f := io.BytesIO()), mode="w") as tar:
        for i in range(n // 8): tar.addfile(tarfile.TarInfo(str(i)))
    f.seek(0)
    with tarfile.open(fileobj=f) as tar:
        for member in tar: tar.extractfile(member).read()


def file_positions(n):
    with open("lines", "w+") as f:
        f.write("a line\n" * 10 * n), f.seek(0)
        for _ in range(n): f.readline(), f.tell()


def tees(n):
    import itertools

    first, second = itertools.tee(range(n))
    list(first), list(second)
    rest = iter(range(n))
    for _ in range(n): rest, ahead = itertools.tee(rest)[0], next(itertools.tee(rest)[1], None)


async def tasks_gathered(n):
    import asyncio

    tasks = [asyncio.create_task(asyncio.sleep(0)) for _ in range(n)]
    await asyncio.wait(tasks), await asyncio.gather(*tasks)
    for done in asyncio.as_completed([asyncio.sleep(0) for _ in range(n)]): await done
    async with asyncio.TaskGroup() as group:
        for _ in range(n): group.create_task(asyncio.sleep(0))


async def tasks_in_line(n):
    import asyncio

    async def enter(gate):
        async with gate: await asyncio.sleep(0)
    for gate in asyncio.Lock(), asyncio.Semaphore(3): await asyncio.gather(*(enter(gate) for _ in range(n)))
    line = asyncio.Queue(1)
    await asyncio.gather(*(line.get() for _ in range(n)), *(line.put(i) for i in range(n)))


async def tasks_cancelled(n):
    import asyncio

    for wait in asyncio.Event().wait, asyncio.Queue().get, lambda: asyncio.sleep(99):
        tasks = [asyncio.create_task(wait()) for _ in range(n)]
        await asyncio.sleep(0)
        for task in tasks: task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def timeouts(n):
    import asyncio

    await asyncio.gather(*(asyncio.wait_for(asyncio.sleep(0), 99) for _ in range(n)))
