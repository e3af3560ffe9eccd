package hostcall

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/object"
)

// EncodeResult returns a script's last value as JSON, or says why it has none.
// No failure here is the script's, not even a limit's.
func EncodeResult(t *object.Thread, v object.Value) (data []byte, notData string) {
	if v.IsNone() {
		return []byte("null"), ""
	}
	data, where, err := json.Encode(t, v, json.Destination{MaxBytes: object.State[table](t).limits.ResultBytes})
	var problem string
	switch e := object.Catch(err); {
	case err == nil:
		return data, ""
	case e == nil:
		where, problem = "", "a limit was reached while its JSON was being made"
	case e.Type() == object.MemoryError:
		where, problem = "", "there is not enough memory for its JSON"
	case isUnfit(err):
		problem = message(t, err)
	default:
		problem = e.Type().Name + ": " + message(t, err)
	}
	return nil, strings.ToValidUTF8(fmt.Sprintf("result%s: %.1000s", where, problem), "\uFFFD")
}

// isUnfit reports whether an error of the encoder means that the value is at fault.
func isUnfit(err error) bool {
	return object.Matches(err, object.TypeError) || object.Matches(err, object.ValueError)
}
