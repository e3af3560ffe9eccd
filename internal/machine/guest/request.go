package guest

import (
	"encoding/json"

	"github.com/sandboa/sandboa/sandbox"
)

// report is the worker's last word on a request.
type report struct {
	Value    string
	Error    *sandbox.Exception
	ExitCode int
	Exited   bool
	Warnings []string
	// Strays tells that an interrupted script left processes that the worker could not end.
	Strays bool
	Digest *string
}

func (c *call) encode(request *sandbox.Request) ([]byte, error) {
	type declaration struct {
		Name, Signature, Doc string
		Params               []sandbox.Param
		ExtraKeywords        bool
	}
	declarations := make([]declaration, len(request.Functions))
	for i, f := range request.Functions {
		declarations[i] = declaration{f.Name, f.Signature, f.Doc, f.Params, f.ExtraKeywords}
	}
	return json.Marshal(struct {
		Code, Filename string
		Args           []string
		DiscardValue   bool
		Functions      []declaration
		MaxCalls       int
		Digest         bool
	}{request.Code, request.Filename, request.Args, request.DiscardValue, declarations, c.config.Limits.MaxCalls, c.worker.host.mirror != nil})
}
