package sandboxtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/sandbox"
)

func valueChecks() []check {
	return []check{
		{"inputs", takesInputs}, {"results", givesJSON}, {"results and limits", keepsSuccessPastLimits},
		{"arguments", writesArguments}, {"display", displays},
	}
}

func (s *session) request(request sandbox.Request) sandbox.Result {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), request)
	if err != nil {
		s.t.Fatalf("%s\nfailed: %v", request.Code, err)
	}
	return result
}

func echo(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
	return arguments, nil
}

func takesInputs(t *testing.T, config sandbox.Config) {
	config.Limits.MaxResultBytes = 10_000
	s := open(t, config)
	type row struct {
		Z    int64          `json:"z"`
		A    float64        `json:"a"`
		Tags []string       `json:"tags"`
		By   map[int]string `json:"by"`
	}
	for want, value := range map[string]any{
		`'"""\'\\\n{x}é😀\x00'`:   "\"\"\"'\\\n{x}é😀\x00",
		"2.0":                    2.0,
		"None":                   nil,
		"[]":                     []int(nil),
		`b'\x00\xff\n'`:          []byte("\x00\xff\n"),
		"b''":                    []byte(nil),
		"{'b': 1.0, 'a': 1}":     json.RawMessage("\n{\"b\": 1.0,\n\"a\": 1}"),
		"'2020-01-02T00:00:00Z'": time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC),
		"[{'z': 9223372036854775807, 'a': 1.0, 'tags': [], 'by': {}}]": []row{{Z: math.MaxInt64, A: 1}},
	} {
		result := s.request(sandbox.Request{Code: "print(repr(x), id)", Inputs: map[string]any{"x": value, "id": 7}})
		if result.Stdout != want+" 7\n" {
			t.Errorf("%#v is %q, want %s: %v", value, result.Stdout, want, result.Error)
		}
	}
	s.gives("id", "7")

	s.define("echo", echo)
	for want, inputs := range map[string]map[string]any{
		`input "a-b": its name is not a Python identifier`: {"a-b": 1},
		`input "class": its name is a Python keyword`:      {"class": 1},
		`input "__name__": names that`:                     {"__name__": 1},
		`Python reads that name as "fi"`:                   {"\ufb01": 1},
		`input "echo": it would hide the tool`:             {"echo": 1},
		`input "x": it has no JSON`:                        {"id": 8, "x": []float64{math.NaN()}},
		`input "x": it is not JSON`:                        {"x": json.RawMessage("{")},
		`input "x": the string is not UTF-8`:               {"x": "\xff"},
		"12000 bytes, over the limit of 10000":             {"x": make([]byte, 6000), "y": make([]byte, 6000)},
	} {
		_, err := s.Run(t.Context(), sandbox.Request{Code: "id = 9", Inputs: inputs, Functions: s.functions})
		contains(t, "the error", fmt.Sprint(err), want)
	}
	s.gives("id", "7")
}

const richValues = `
import collections, dataclasses, enum
from datetime import date, datetime, time, timezone
from decimal import Decimal
from pathlib import Path
from uuid import UUID

class Colour(enum.Enum):
    RED = "red"
    DAY = date(2020, 1, 2)

class Level(enum.IntEnum):
    HIGH = 3

@dataclasses.dataclass(repr=False)
class Box:
    item: object
    note: object = None

noon = datetime(2020, 1, 2, 12, tzinfo=timezone.utc)
`

func givesJSON(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.gives(richValues, "")
	for code, want := range map[string]string{
		"-7":               "-7",
		"1 < 2":            "true",
		"x = 1":            "null",
		"raise SystemExit": "null",
		`{'z': 2**70, 'a': (1.0, True, None, 'é\n\ud800'), 3: [], None: {}}`: `{"z":1180591620717411303424,"a":[1.0,true,null,"é\n\ud800"],"3":[],"null":{}}`,
		"noon, noon.replace(tzinfo=None), noon.date(), time(1, 2)":           `["2020-01-02T12:00:00+00:00","2020-01-02T12:00:00","2020-01-02","01:02:00"]`,
		`UUID(int=1), Path('a') / 'b', b'\xff', bytearray(b'a')`:             `["00000000-0000-0000-0000-000000000001","a/b","/w==","YQ=="]`,
		"Decimal('0.10000000000000000000001'), Decimal('1.50')":              "[0.10000000000000000000001,1.50]",
		"{10, 9, 100}, frozenset('cab'), {1, 'a'}":                           `[[9,10,100],["a","b","c"],["a",1]]`,
		"{Colour.RED: Colour.DAY, noon.date(): Level.HIGH, Level.HIGH: 1}":   `{"red":"2020-01-02","2020-01-02":3,"3":1}`,
		"Box([Box({Colour.RED})])":                                           `{"item":[{"item":["red"],"note":null}],"note":null}`,
		"range(2), {'a': 1}.items(), collections.deque([1])":                 `[[0,1],[["a",1]],[1]]`,
		"d = collections.OrderedDict(a=1, b=2)\nd.move_to_end('a')\nd":       `{"b":2,"a":1}`,
		`[{'é': [None, '\ud800']}] * 20`:                                     "[" + strings.Repeat(`{"é":[null,"\ud800"]},`, 19) + `{"é":[null,"\ud800"]}]`,
		"[0.5] * 2000":                                                       "[" + strings.Repeat("0.5,", 1999) + "0.5]",
	} {
		if result := s.run(code); string(result.JSON) != want || result.NotData != "" || result.Error != nil {
			t.Errorf("%s\ngave %.300s, want %.300s: %s %v", code, result.JSON, want, result.NotData, result.Error)
		}
	}
	for code, want := range map[string]string{
		"it = iter([1, 2])\n{'rows': [0, Box(it)]}":    "result.rows[1].item: Object of type list_iterator is not JSON serializable",
		"[0.0] * 20 + [float('nan')]":                  "result[20]: Out of range float values are not JSON compliant: nan",
		"Decimal('NaN')":                               "result: Out of range Decimal values are not JSON compliant: NaN",
		"{'a': {(1, 2): 3}}":                           "result.a: keys must be str, int, float, bool or None, not tuple",
		"a = []\na.append(Box(a))\na":                  "result[0].item: Circular reference detected",
		"Box":                                          "result: Object of type type is not JSON serializable",
		"range(10**30)":                                "result: the range is too long to write out",
		"b = Box(1)\ndel b.item\n[b]":                  "result[0]: AttributeError: 'Box' object has no attribute 'item'",
		"a = 0\nfor _ in range(2000): a = [a]\nBox(a)": "...: it is nested more than 1000 deep",
		"class D(dict):\n def items(s): raise SystemExit(3)\nD(a=1)": "result: SystemExit: 3",
	} {
		result := s.run(code)
		if result.JSON != nil || !strings.HasSuffix(result.NotData, want) || result.Error != nil || result.Value == "" {
			t.Errorf("%s\ngave %+v, want %s", code, result, want)
		}
		contains(t, "Decode's error", fmt.Sprint(result.Decode(new(any))), want)
	}
	s.gives("list(it)", "[1, 2]")

	type typed struct {
		When time.Time
		Data []byte
		By   map[int]string
		ID   any
	}
	var got typed
	err := s.run("dict(when=noon, data=b'ab', by={1: 'a'}, id=2**62 + 1)").Decode(&got)
	got.When = got.When.UTC()
	want := typed{time.Date(2020, 1, 2, 12, 0, 0, 0, time.UTC), []byte("ab"), map[int]string{1: "a"}, json.Number("4611686018427387905")}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v, %v", got, err)
	}
	contains(t, "the error", fmt.Sprint(s.run("noon.replace(tzinfo=None)").Decode(new(time.Time))), "a datetime with a time zone")
	failed := s.run("1 / 0")
	if e, ok := errors.AsType[*sandbox.Exception](failed.Decode(&got)); !ok || e.Type != "ZeroDivisionError" || failed.JSON != nil {
		t.Errorf("a failed script gave %+v", failed)
	}
	if result := s.request(sandbox.Request{Code: "[1]", DiscardJSON: true}); result.Value != "[1]" || result.JSON != nil || result.Decode(&got) == nil {
		t.Errorf("DiscardJSON gave %+v", result)
	}
}

func keepsSuccessPastLimits(t *testing.T, config sandbox.Config) {
	config.Limits.Timeout, config.Limits.MaxResultBytes = shortTimeout(t, config), 100_000
	s := open(t, config)
	for code, want := range map[string]string{
		richValues + "a = ['x' * 100]\nfor _ in range(60): a = [a, a]\nBox(a)":     "result: its JSON is over the limit of 100000 bytes",
		"import time\nclass Slow(dict):\n def items(s): time.sleep(60)\nSlow(a=1)": "result: a limit was reached while its JSON was being made",
	} {
		if result := s.run("kept = 1\n" + code); result.NotData != want || result.Error != nil || result.Reset || result.Value == "" {
			t.Errorf("%s\ngave %+v, want %s", code, result, want)
		}
	}
	s.gives("kept", "1")
}

func writesArguments(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.gives(richValues, "")
	var got string
	function := sandbox.Function{Name: "f", ExtraKeywords: true, Signature: "f()", Schema: json.RawMessage(`{"properties": {
		"text": {"type": "string"}, "number": {"type": "number"}, "count": {"type": "integer"},
		"when": {"type": "string", "format": "date-time"}, "day": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]},
		"data": {"type": "string", "contentEncoding": "base64"},
		"pair": {"prefixItems": [{"type": "string"}, {"$ref": "#/properties/data"}]},
		"box": {"$ref": "#/$defs/box"}},
		"$defs": {"box": {"properties": {"note": {"type": "string"}, "item": {"type": "array", "items": {"$ref": "#/$defs/box"}}},
			"additionalProperties": {"$ref": "#/properties/data"}}}}`)}
	function.Call = func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		got = string(arguments)
		return nil, nil
	}
	s.functions = []sandbox.Function{function}
	for arguments, want := range map[string]string{
		"text=Decimal('1.10'), number=Decimal('1.10'), count=Decimal('2.00')": `{"text":"1.10","number":1.10,"count":2}`,
		"text=Decimal('1E+2'), when=noon, day=noon.date()":                    `{"text":"100","when":"2020-01-02T12:00:00+00:00","day":"2020-01-02"}`,
		"text=noon.replace(tzinfo=None), other={b'a'}":                        `{"text":"2020-01-02T12:00:00","other":["YQ=="]}`,
		"data=b'abcd', pair=('abcd', b'abcd')":                                `{"data":"YWJjZA==","pair":["abcd","YWJjZA=="]}`,
		"box=Box([Box([], Colour.RED), {'x': b'a'}])":                         `{"box":{"item":[{"item":[],"note":"red"},{"x":"YQ=="}]}}`,
	} {
		if s.gives("await f("+arguments+")", ""); got != want {
			t.Errorf("%s\narrived as %s, want %s", arguments, got, want)
		}
	}
	const notText = ": expected bytes, got a str; pass text.encode() for text, base64.b64decode(text) for base64, or Path(name).read_bytes() for a file"
	for arguments, want := range map[string]string{
		"data='abcd'":                    "data" + notText,
		"data=Path('abcd')":              "data" + notText,
		"box=Box([{'x': 'abcd'}])":       "box.item[0].x" + notText,
		"text=b'abcd'":                   "text: expected string, got bytes; pass value.decode() for text, or base64.b64encode(value).decode() for base64",
		"when=noon.replace(tzinfo=None)": "when: the datetime has no time zone; give it one, as in value.replace(tzinfo=datetime.timezone.utc)",
		"when=noon.date()":               "when: expected a datetime, got a date; give it a time and a time zone",
		"day=noon":                       "day: expected a date, got a datetime; pass value.date()",
		"other={'a': [print]}":           "other.a[0]: Object of type builtin_function_or_method is not JSON serializable",
	} {
		s.gives("await f("+arguments+")", "TypeError: f(): "+want+". Signature: f()")
	}
}

func displays(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	png, jpeg := []byte("\x89PNG\r\n\x1a\n and so on"), []byte("\xff\xd8\xff\xe0 and so on")
	result := s.request(sandbox.Request{Inputs: map[string]any{"png": png, "jpeg": jpeg}, Code: `
import base64, pathlib
pathlib.Path("chart").write_bytes(png)
pathlib.Path("notes.png").write_text("no image")
text = base64.b64encode(jpeg).decode()
display(png, "chart", pathlib.Path("chart"), bytearray(jpeg))
display({"type": "image", "data": text, "mimeType": "image/png"})
display({"type": "resource", "resource": {"uri": "file:///a", "mimeType": "image/jpeg", "blob": text}})
display("notes.png", "absent.png", "a\0b", ".", b"ab", {"type": "image"}, [1], None)
1 / 0`})
	if want := "notes.png\nabsent.png\na\x00b\n.\nb'ab'\n{'type': 'image'}\n[1]\nNone\n"; result.Stdout != want || len(result.Images) != 6 {
		t.Fatalf("got %d images and %q: %v", len(result.Images), result.Stdout, result.Error)
	}
	for i, image := range result.Images {
		want := sandbox.Image{MediaType: "image/png", Data: png}
		if i >= 3 {
			want = sandbox.Image{MediaType: "image/jpeg", Data: jpeg}
		}
		if image.MediaType != want.MediaType || !bytes.Equal(image.Data, want.Data) {
			t.Errorf("image %d is %q", i, image)
		}
	}

	result = s.gives("for _ in range(100): display(png)", "RuntimeError: display(): one call can show 8 images; show the rest in another call")
	if len(result.Images) != protocol.MaxImages {
		t.Errorf("%d images were kept", len(result.Images))
	}
	s.gives("display(png.ljust(2**23 + 1))", "ValueError: display(): the image is 8388609 bytes, over the limit of 8388608; make it smaller")
	s.gives("display({'type': 'image', 'data': 'YWJj'})", "ValueError: display(): the image block does not hold a PNG, JPEG, GIF or WebP image")
	if result := s.gives("def display(x): return 'mine'\ndisplay(png)", "'mine'"); len(result.Images) != 0 {
		t.Errorf("%d images were left over", len(result.Images))
	}
	_, err := s.Run(t.Context(), sandbox.Request{Functions: []sandbox.Function{{Name: "display", Call: echo}}})
	contains(t, "the error", fmt.Sprint(err), `"display" has the name of a built-in`)
}

// fakeMatplotlib has two open figures. Their PNGs start as matplotlib's do, and differ by how they are saved.
const fakeMatplotlib = `
import sys, types
class Figure:
    def __init__(self, name): self.name = name
    def savefig(self, file, dpi=100, bbox_inches=None, **_):
        density = round(dpi / 0.0254).to_bytes(4, "big")
        file.write(b"\x89PNG\r\n\x1a\nSoftware\0MatplotlibpHYs" + density + f"{bbox_inches} {self.name}".encode())
figures = {1: Figure("a"), 2: Figure("b")}
sys.modules["matplotlib.figure"] = types.SimpleNamespace(Figure=Figure)
sys.modules["matplotlib.pyplot"] = types.SimpleNamespace(get_fignums=lambda: [*figures], figure=figures.get, close=id)
`

func showsFiguresOnce(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	for code, want := range map[string]string{
		"pass":                "ab",
		"display(figures[2])": "ba",
		"with open('b.png', 'wb') as file: figures[2].savefig(file, dpi=150)\ndisplay('b.png')": "ba",
		"for _ in range(7): display(b'GIF89ax')":                                                "xxxxxxxa",
	} {
		result := s.run(fakeMatplotlib + code)
		var got []byte
		for _, image := range result.Images {
			got = append(got, image.Data[len(image.Data)-1])
		}
		if string(got) != want {
			t.Errorf("%s\ngave the images %s, want %s: %v %v", code, got, want, result.Error, result.Warnings)
		}
	}
}
