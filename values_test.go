package sandboa_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const orderTool = `
from __future__ import annotations
import dataclasses, datetime, enum
from decimal import Decimal
from pathlib import Path
from uuid import UUID

class Size(enum.Enum):
    SMALL = "s"
    LARGE = "l"

@dataclasses.dataclass
class Line:
    price: Decimal
    size: Size = Size.SMALL
    parts: list["Line"] = dataclasses.field(default_factory=list)

def order(line: Line, when: datetime.datetime | None, data: bytes, key: UUID, to: Path,
          days: dict[int, set[datetime.date]], pair: tuple[str, bytes]) -> list[object]:
    assert isinstance(to, Path)
    return [repr((line, when, data, key, days, pair)), line, data]
`

func TestValuesCrossToTools(t *testing.T) {
	type upload struct {
		Parts [][]byte       `json:"parts"`
		When  time.Time      `json:"when,omitzero"`
		Names map[int]string `json:"names,omitempty"`
	}
	order, err := sandboa.PythonTool(orderTool)
	if err != nil {
		t.Fatal(err)
	}
	tools := []*tool.Tool{
		order,
		tool.New("send", "", func(_ context.Context, in upload) (upload, error) { return in, nil }),
		tool.New("display", "", func(context.Context, struct{}) (tool.Image, error) { return tool.Image{Data: []byte("GIF89a")}, nil }),
	}
	for _, name := range []string{"embedded", "subprocess"} {
		t.Run(name, func(t *testing.T) {
			s := openOn(t, sandboa.Options{Sandbox: sandbox.Config{Type: name}, Tools: tools})
			for _, stub := range []string{
				"send(parts: list[bytes | None], when: datetime | str | None = None, names: dict[int, str] | None = None)",
				"parts: list[Annotated[str, \"base64\"] | None]\n    when: NotRequired[Annotated[str, \"date-time\"]]",
				"order(line: Line, when: datetime | str | None, data: bytes, key: UUID | str, to: str, days: dict[int, list[date | str]]",
				"class Line(TypedDict):\n    price: Decimal | str | float\n    size: NotRequired[Literal[\"s\", \"l\"]]",
				"display_() -> ImageBlock",
			} {
				if prompt := s.Prompt(t.Context()); !strings.Contains(prompt, stub) {
					t.Errorf("the prompt lacks %s:\n%s", stub, prompt)
				}
			}
			const rest = "b'abcd', UUID(int=1), 'a.txt', {1: {noon.date()}}, ('abcd', b'abcd'))"
			for _, step := range [][2]string{
				{"from datetime import *\nfrom decimal import Decimal\nfrom uuid import UUID\nnoon = datetime(2020, 1, 2, 12)", "(no output)"},
				{"await send([b'abcd'], noon.replace(tzinfo=timezone.utc), {1: 'a'})", "=> {'parts': ['YWJjZA=='], 'when': '2020-01-02T12:00:00Z', 'names': {'1': 'a'}}"},
				{"await send(['abcd'])", "Error: TypeError: send(): parts[0]: expected bytes, got a str"},
				{"await send([], noon)", "Error: TypeError: send(): when: the datetime has no time zone"},
				{"print(*await order({'price': Decimal('1.10'), 'parts': [{'price': 2, 'size': 'l'}]}, noon, " + rest + ")",
					"(Line(price=Decimal('1.10'), size=<Size.SMALL: 's'>, parts=[Line(price=Decimal('2'), size=<Size.LARGE: 'l'>, parts=[])]), " +
						"datetime.datetime(2020, 1, 2, 12, 0), b'abcd', UUID('00000000-0000-0000-0000-000000000001'), {1: {datetime.date(2020, 1, 2)}}, ('abcd', b'abcd')) " +
						"{'price': '1.10', 'size': 's', 'parts': [{'price': '2', 'size': 'l', 'parts': []}]} YWJjZA=="},
				{"await order({'price': 'much'}, None, " + rest, "Error: ToolError: order: ValueError: line: price: 'much' is not a decimal number"},
			} {
				if got := s.Run(t.Context(), step[0]); !strings.HasPrefix(got, step[1]) {
					t.Errorf("%s\ngave %s", step[0], got)
				}
			}
			result, err := s.Execute(t.Context(), sandbox.Request{Code: "display(await display_())"})
			if err != nil || len(result.Images) != 1 || result.Images[0].MediaType != "image/gif" {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}
