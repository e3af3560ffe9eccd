package guest

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/sandbox"
)

// workerRequest is a request as the worker reads it. In its frame, a newline and the data of each input follow.
type workerRequest struct {
	Code, Filename            string
	Args                      []string
	Inputs                    []workerInput
	Functions                 []workerFunction
	DiscardValue, DiscardJSON bool
	MaxCalls, MaxValueBytes   int
	MaxImages, MaxImageBytes  int
	Digest                    bool
}

type workerInput struct {
	Name    string
	Size    int
	IsBytes bool
}

type workerFunction struct {
	Name, Signature, Doc    string
	Params                  []sandbox.Param
	Schema                  string // text, which the worker reads only if a value needs it
	ExtraKeywords, HasBytes bool
}

// report is the worker's last word on a request.
type report struct {
	Value    string
	NotData  string
	Error    *sandbox.Exception
	ExitCode int
	Exited   bool
	Warnings []string
	// LateInterrupt tells that the script had succeeded, and only the making of its value's JSON was interrupted.
	LateInterrupt bool
	// Strays tells that an interrupted script left processes that the worker could not end.
	Strays bool
	Digest *string
}

func (c *call) encode(request *sandbox.Request) ([]byte, error) {
	limits := c.config.Limits
	inputs, err := govalue.Inputs(request, limits.MaxResultBytes)
	if err != nil {
		return nil, err
	}
	sent := workerRequest{
		Code: request.Code, Filename: request.Filename, Args: request.Args,
		Inputs: make([]workerInput, len(inputs)), Functions: make([]workerFunction, len(request.Functions)),
		DiscardValue: request.DiscardValue, DiscardJSON: request.DiscardValue || request.DiscardJSON,
		MaxCalls: limits.MaxCalls, MaxValueBytes: maxValueBytes(limits),
		MaxImages: protocol.MaxImages, MaxImageBytes: protocol.MaxImageBytes,
		Digest: c.worker.host.mirror != nil,
	}
	for i, input := range inputs {
		sent.Inputs[i] = workerInput{input.Name, len(input.Data), input.IsBytes}
	}
	for i, f := range request.Functions {
		if f.Name == hostcall.Display {
			return nil, fmt.Errorf("host function %q has the name of a built-in", f.Name)
		}
		sent.Functions[i] = workerFunction{f.Name, f.Signature, f.Doc, f.Params, string(f.Schema), f.ExtraKeywords, schema.MayTakeBytes(f.Schema)}
	}
	payload, err := json.Marshal(sent)
	payload = append(payload, '\n')
	for _, input := range inputs {
		payload = append(payload, input.Data...)
	}
	return payload, err
}

// maxValueBytes bounds the JSON of the last value. A machine kills a worker that passes its
// memory limit, so the JSON, with the copies made to send it, must be a small part of that.
func maxValueBytes(limits sandbox.Limits) int {
	most := int64(protocol.MaxFrameBytes)
	for _, limit := range []int64{int64(limits.MaxResultBytes), limits.MaxMemory / 16} {
		if limit > 0 {
			most = min(most, limit)
		}
	}
	return int(most)
}

// values is what a script gives back beside its output.
type values struct {
	images []sandbox.Image
	last   json.RawMessage
}

// take reports whether an image or a last value is one that an honest worker could have sent.
func (v *values) take(f protocol.Frame, limits sandbox.Limits) bool {
	if f.Kind == protocol.FrameValue {
		if v.last != nil || len(f.Payload) > maxValueBytes(limits) || !utf8.Valid(f.Payload) || !json.Valid(f.Payload) {
			return false
		}
		v.last = f.Payload
		return true
	}
	image, ok := protocol.ReadImage(f.Payload)
	if !ok || len(v.images) == protocol.MaxImages {
		return false
	}
	v.images = append(v.images, image)
	return true
}

// addTo completes a result. Only a script that succeeded has JSON, or a reason for having none.
func (v *values) addTo(result *sandbox.Result, request *sandbox.Request, done report, err error) {
	result.Images = v.images
	switch {
	case err != nil || result.Error != nil || request.DiscardValue || request.DiscardJSON:
	case done.NotData != "":
		result.NotData = done.NotData
	case v.last == nil:
		result.JSON = json.RawMessage("null")
	default:
		result.JSON = v.last
	}
}
