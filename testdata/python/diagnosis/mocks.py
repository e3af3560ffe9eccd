import asyncio, io, json, os, re, time
from unittest import mock
from unittest.mock import ANY, AsyncMock, MagicMock, Mock, PropertyMock, call, create_autospec, mock_open, patch

def show(f, *args, **kwargs):
    try:
        text = repr(f(*args, **kwargs))
    except Exception as e:
        text = f"{type(e).__name__} {e}"
    print(re.sub(r" id='\d+'", "", text))

class Client:
    retries = 3
    def get(self, url, timeout=1):
        return "real"
    async def fetch(self, url):
        return "real"
    @staticmethod
    def parse(text):
        return "real"
    @property
    def open(self):
        return False

api = Mock(name="api", **{"get.return_value.json.return_value": {"ok": 1}})
print(api.get("u", timeout=2).json(), api.mock_calls, api.method_calls, api.get.call_args, api.get.call_args.kwargs, api.get.call_count)
print(api.mock_calls == [call.get("u", timeout=ANY), call.get().json()], api.get.call_args == (("u",), {"timeout": 2}))
show(api.get().json), show(lambda: api.get().text), show(api.get.assert_called_once), show(api.get.assert_called_with, 1), show(api.put.assert_called)
show(api.get.assert_any_call, "v"), show(api.put.assert_called_with), show(api.get.assert_has_calls, [call(), call().json()]), show(len, api)
show(lambda: api.called_once), show(api.reset_mock), show(api.get.assert_not_called), show(api.get.assert_has_calls, [call(1)])
flaky = Mock(side_effect=[TimeoutError("slow"), KeyError, 3])
for _ in range(4):
    show(flaky)
show(Mock(side_effect=abs), -2), show(Mock(wraps=Client()).get, "u"), show(lambda: Mock(spec=Client).post), show(setattr, Mock(spec_set=Client), "x", 1)
print(isinstance(Mock(spec=Client), Client), mock.sentinel.a, mock.sentinel.a is mock.sentinel.a)
magic = MagicMock()
magic.__iter__.return_value, magic.__getitem__.side_effect, magic.__str__ = [1, 2], str.upper, lambda self: "named"
with magic as entered:
    print(len(magic), list(magic), list(magic), magic["a"], int(magic), bool(magic), 1 in magic, str(magic)), show(lambda: entered)
client = create_autospec(Client)()
show(client.get, "u", timeout=2), show(client.get.assert_called_with, url="u", timeout=2), show(client.get), show(lambda: client.post)

@patch("time.time", return_value=5)
@patch.object(Client, "retries", 9)
@patch("json.loads")
def stacked(first, loads, now):
    return first, time.time(), Client.retries, loads is json.loads, now.called
print(stacked(1), json.loads("1"), Client.retries)
with patch.object(Client, "get", autospec=True, return_value=1) as get, patch.object(Client, "parse"), patch.dict(os.environ, KEY="v"):
    print((one := Client()).get("u"), get.call_args == call(one, "u"), os.environ["KEY"])
with patch.object(Client, "open", new_callable=PropertyMock, return_value=True), patch("sys.stdout", new_callable=io.StringIO) as out:
    print(Client().open)
print(out.getvalue(), Client().open, Client().parse(""), "KEY" in os.environ)
with patch("builtins.open", mock_open(read_data="a\nb\n")) as opened, open("f") as file:
    print(file.readline(), list(file), open("g").read(), file.write("x"), opened.call_args_list, opened().write.call_args)
with patch("builtins.input", side_effect=["yes"]):
    print(input("?"))
show(patch.object(Client, "nothing").start), show(patch, "json")

@patch.object(Client, "fetch", side_effect=[1, ValueError("down")])
async def waits(fetch):
    print(await asyncio.gather(Client().fetch("a"), Client().fetch("b"), return_exceptions=True), fetch.await_count, fetch.await_args_list)
    fetch.assert_awaited_with("b")
    session = AsyncMock()
    session.__aiter__.return_value, session.__aenter__.return_value.read.return_value = [1, 2], "text"
    async with session as entered:
        print([x async for x in session], await entered.read())
asyncio.run(waits())
