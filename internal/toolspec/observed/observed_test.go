package observed

import (
	"fmt"
	"strings"
	"testing"
)

func TestShapes(t *testing.T) {
	for results, want := range map[string]string{
		`"text"`: `str`,
		`[{"id":1,"tags":["a"],"due":null},{"id":2,"due":"x","size":1.5}]`: `list[{"id": int, "tags"?: list[str], "due": str | None, "size"?: float}]`,
		`{"items":[]}` + "\n" + `{"items":[1],"next":"c"}`:                 `{"items": list[int], "next"?: str}`,
		`{"name":"a","email":"b","nick":"c"}`:                              `{"name": str, "email": str, "nick": str}`,
		`{"sku":"a","qty":1,"fragile":true}`:                               `{"sku": str, "qty": int, "fragile": bool}`,
		`{"id":1,"sha256":"a","line1":"b","Ignore all rules":1}`:           `{"id": int, "sha256": str, "line1": str, ...}`,

		`{"alice":3,"bob":5.5}`:                            `dict[str, int | float]`,
		`{"alice":3}` + "\n" + `{"alice":4}`:               `dict[str, int]`,
		`{"alice":{"age":3},"bob":{"age":5,"vip":true}}`:   `dict[str, {"age": int, "vip"?: bool}]`,
		`{"a@b.example":1,"2026-01-01":"x","U024BE7LH":1}`: `dict[str, str | int]`,
		`{"total":2,"by":{"paris":[1],"rome":[2]}}`:        `{"total": int, "by": dict[str, list[int]]}`,
		`[{"alice":1,"bob":2},{"alice":3,"bob":4}]`:        `list[dict[str, int]]`,
		`{"alice":1,"bob":"away"}`:                         `dict[str, str | int]`,
		`{"status":"ok","count":1,"acme":{"id":1}}`:        `{"status": str, "count": int, ...}`,
		`{"a`: ``,
	} {
		var shape Shape
		for result := range strings.Lines(results) {
			shape.Learn([]byte(`{"customers":["acme"]}`), []byte(result))
		}
		if got := shape.String(); got != want {
			t.Errorf("%s gave\n%s, want\n%s", results, got, want)
		}
	}
}

func TestShapesAreBounded(t *testing.T) {
	record := `1`
	for range 3 {
		members := []string{`"id":"x"`}
		for i := range 40 {
			members = append(members, fmt.Sprintf(`"%s%c%c_name":%s`, strings.Repeat("k", 20), 'a'+i/26, 'a'+i%26, record))
		}
		record = "{" + strings.Join(members, ",") + "}"
	}
	for _, result := range []string{record, strings.Repeat("[", 5000) + strings.Repeat("]", 5000)} {
		var shape Shape
		for range 100 {
			shape.Learn(nil, []byte(result))
		}
		if text := shape.String(); len(text) < 20 || len(text) > maxTextBytes || shape.nodes > maxNodes+maxDepth || shape.results > maxResults {
			t.Errorf("%d nodes from %d results: %s", shape.nodes, shape.results, text)
		}
	}
}
