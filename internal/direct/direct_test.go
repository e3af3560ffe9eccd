package direct

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/sandboa/sandboa/tool"
)

func TestTheModelGetsWhatCameBesideAValue(t *testing.T) {
	chart := tool.New("chart", "", func(ctx context.Context, _ struct{}) (map[string]int, error) {
		tool.SetBlocks(ctx, json.RawMessage(`[{"type":"text","text":"a day old"},{"type":"image","data":"iVBORw0KGgo="}]`))
		return map[string]int{"total": 3}, nil
	})
	answer, err := (&Caller{Gate: new(tool.Gate), MaxChars: 1000}).Make(t.Context(), Call{Tool: chart, Name: "chart"})
	if want := "{\"total\":3}\na day old\n[image 1, attached: image/png, 8 bytes]"; err != nil || answer.Text != want || len(answer.Images) != 1 {
		t.Errorf("got %+v, %v", answer, err)
	}
}
