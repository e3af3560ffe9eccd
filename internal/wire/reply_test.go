package wire

import (
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/protocol"
)

func TestAWorkersValuesAreChecked(t *testing.T) {
	image := func(data string) protocol.Frame {
		return protocol.Frame{Kind: protocol.FrameImage, Payload: []byte(data)}
	}
	value := func(data string) protocol.Frame {
		return protocol.Frame{Kind: protocol.FrameValue, Payload: []byte(data)}
	}
	gif := image("GIF89a")
	// In each, the last frame is the first that must be refused.
	for name, frames := range map[string][]protocol.Frame{
		"no image":    {image("<svg/>")},
		"large image": {image("GIF89a" + strings.Repeat(" ", protocol.MaxImageBytes))},
		"many images": {gif, gif, gif, gif, gif, gif, gif, gif, gif},
		"no JSON":     {value(`1,"error":null`)},
		"no UTF-8":    {value("\"\xff\"")},
		"large value": {value(strings.Repeat("1", 101))},
		"two values":  {value("1"), value("2")},
	} {
		taken := Reply{Request: &Request{MaxValueBytes: 100}}
		for i, frame := range frames {
			if taken.Take(frame) != (i < len(frames)-1) {
				t.Errorf("%s: frame %d was judged wrongly", name, i)
			}
		}
		var result protocol.Result
		taken.AddJSON(&result, new(Report))
		if string(result.JSON) != "null" && string(result.JSON) != "1" {
			t.Errorf("%s: a refused value was kept: %s", name, result.JSON)
		}
	}
}
