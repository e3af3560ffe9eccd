package tool_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/tool"
)

func identity[T any]() *tool.Tool {
	return tool.New("same", "", func(_ context.Context, in T) (T, error) { return in, nil })
}

func answer(t *testing.T, called *tool.Tool, arguments string) string {
	t.Helper()
	result, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: called, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error()
	}
	return string(result)
}

func TestTagsStateChoicesBoundsAndDefaults(t *testing.T) {
	type page struct {
		Size int `json:"size" tool:"default=10, min=1,max=50"`
	}
	type query struct {
		Sort  string   `json:"sort" tool:"enum=new|top,default=new"`
		Note  *string  `json:"note" tool:"default=a, b,max=5"`
		Tags  []string `json:"tags" tool:"enum=x|y,max=2,default=[\"x\",\"y\"]"`
		Page  page     `json:"page,omitzero"`
		Pages []page   `json:"pages,omitempty"`
		Next  *query   `json:"next,omitempty"`
	}
	same := identity[query]()
	const defaults = `"sort":"new","note":"a, b","tags":["x","y"],"page":{"size":10}`
	for arguments, want := range map[string]string{
		`{}`: `{` + defaults + `}`,
		`{"sort":"top","note":null,"tags":[],"page":{"size":50}}`: `{"sort":"top","note":null,"tags":[],"page":{"size":50}}`,
		`{"pages":[{}, {"size":1}], "next":{}}`:                   `{` + defaults + `,"pages":[{"size":10},{"size":1}],"next":{` + defaults + `}}`,
		`{"sort":"old"}`:                                          `invalid arguments: sort: must be one of "new", "top", not "old"`,
		`{"tags":["z"]}`:                                          `invalid arguments: tags[0]: must be one of "x", "y", not "z"`,
		`{"note":"too long"}`:                                     `invalid arguments: note: has 8 characters; the maximum is 5`,
		`{"next":{"page":{"size":0}}}`:                            `invalid arguments: next.page.size: must be at least 1, not 0`,
	} {
		if got := answer(t, same, arguments); got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

func TestBadTagsAreReported(t *testing.T) {
	for want, bad := range map[string]*tool.Tool{
		"the tool tag of field N: minimum=1: the settings are": identity[struct {
			N int `tool:"minimum=1"`
		}](),
		`"ten" is not a value of int`: identity[struct {
			N int `tool:"default=ten"`
		}](),
		`"300" is not a value of uint8`: identity[struct {
			N uint8 `tool:"max=300"`
		}](),
		"min is above max": identity[struct {
			N string `tool:"min=3,max=2"`
		}](),
		"the default: must be at most 2, not 3": identity[struct {
			N int `tool:"max=2,default=3"`
		}](),
		"separate the values with |": identity[struct {
			N string `tool:"enum=a,b"`
		}](),
		"time.Time has no bounds": identity[struct {
			N time.Time `tool:"min=1"`
		}](),
		"to stay exact": identity[struct {
			N int64 `tool:"max=9007199254740993"`
		}](),
	} {
		if err := bad.Check(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestIntegerKeys(t *testing.T) {
	type tree struct {
		Weights map[uint8]float64 `json:"weights"`
		Kids    map[int]tree      `json:"kids,omitempty"`
	}
	same := identity[tree]()
	for arguments, want := range map[string]string{
		`{"weights":{"1":2},"kids":{"-5":{"weights":{}}}}`: `{"weights":{"1":2.0},"kids":{"-5":{"weights":{}}}}`,
		`{"weights":{"a":2}}`:                              `invalid arguments: weights.a: "a" does not match the pattern ^-?[0-9]+$`,
		`{"weights":{},"kids":{"1":{}}}`:                   `invalid arguments: kids.1: missing required field "weights"`,
	} {
		if got := answer(t, same, arguments); got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

var png = []byte("\x89PNG\r\n\x1a\n")

const pngBlock = `{"type":"image","data":"iVBORw0KGgo=","mimeType":"image/png"}`

func TestImagesAndFilesAreBlocks(t *testing.T) {
	type report struct {
		Charts []tool.Image `json:"charts"`
		File   *tool.File   `json:"file"`
	}
	given := report{[]tool.Image{{Data: png}}, &tool.File{Name: "a b#1.csv", MediaType: "text/csv", Data: []byte("a")}}
	const want = `{"charts":[` + pngBlock + `],"file":{"type":"resource","resource":{"uri":"file:///a%20b%231.csv","mimeType":"text/csv","blob":"YQ=="}}}`
	if got := answer(t, tool.New("make", "", func(context.Context, struct{}) (report, error) { return given, nil }), "{}"); got != want {
		t.Errorf("got %s", got)
	}
	if got := answer(t, identity[report](), want); got != want {
		t.Errorf("as arguments they became %s", got)
	}
	var decoded report
	given.Charts[0].MediaType = "image/png"
	if err := json.Unmarshal([]byte(want), &decoded); err != nil || !reflect.DeepEqual(decoded, given) {
		t.Errorf("decoded %+v, %v", decoded, err)
	}
}

func TestTakeImages(t *testing.T) {
	placeholder := func(n int) string { return fmt.Sprintf(`"[image %d, attached: image/png, 8 bytes]"`, n) }
	huge, _ := json.Marshal(tool.Image{Data: append(bytes.Clone(png), make([]byte, 8<<20)...)})
	for _, kept := range []string{
		`{"type":"image","data":"YWJj"}`, `{"type":"image","data":"!"}`, `{"type":"image","data":[137,80,78,71,13,10,26,10]}`,
		`{"type":"image","data":"iVBORw0KGgo=","caption":"mine"}`, `"image"`, `{"image"`, string(huge),
	} {
		if rest, images := tool.TakeImages(json.RawMessage(kept)); string(rest) != kept || images != nil {
			t.Errorf("%.80s gave %.80s and %d images", kept, rest, len(images))
		}
	}
	rest, images := tool.TakeImages(json.RawMessage(` {"z": 1.0, "a": [` + pngBlock + `, {"b": ` + strings.Replace(pngBlock, "/png", "/gif", 1) + `}]}`))
	if want := ` {"z": 1.0, "a": [` + placeholder(1) + `, {"b": ` + placeholder(2) + `}]}`; string(rest) != want {
		t.Errorf("the rest is %s", rest)
	}
	if one := (tool.Image{MediaType: "image/png", Data: png}); !reflect.DeepEqual(images, []tool.Image{one, one}) {
		t.Errorf("the images are %q", images)
	}
	rest, images = tool.TakeImages(json.RawMessage("[" + strings.Repeat(pngBlock+",", 8) + pngBlock + "]"))
	if len(images) != 8 || !strings.HasSuffix(string(rest), placeholder(8)+","+pngBlock+"]") {
		t.Errorf("nine images gave %d and %s", len(images), rest)
	}
}

func TestValidationEndsWithTheCall(t *testing.T) {
	cause := errors.New("the script ended")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	// Only a check that went on to the end would find the last item wrong.
	arguments := `{"N":[` + strings.Repeat("1,", 100_000) + `"a"]}`
	if _, err := new(tool.Gate).Call(ctx, tool.Call{Tool: identity[struct{ N []int }](), Arguments: json.RawMessage(arguments)}); err != cause {
		t.Errorf("got %v", err)
	}
}
