package e2btest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// rpcError is an error of the Connect protocol.
type rpcError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func failed(code string, err error) *rpcError {
	if err == nil {
		return nil
	}
	return &rpcError{code, err.Error()}
}

// readCall returns the body of a call, or refuses it.
func readCall(w http.ResponseWriter, r *http.Request, contentType string) ([]byte, bool) {
	if r.Header.Get("Content-Type") != contentType {
		w.WriteHeader(http.StatusUnsupportedMediaType)
		return nil, false
	}
	if version := r.Header.Get("Connect-Protocol-Version"); version != "1" {
		answer(w, http.StatusBadRequest, rpcError{"invalid_argument", fmt.Sprintf("Connect-Protocol-Version is %q", version)})
		return nil, false
	}
	body, err := io.ReadAll(r.Body)
	return body, err == nil
}

func unary[Request any](handle func(Request) *rpcError) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, ok := readCall(w, r, "application/json")
		if !ok {
			return
		}
		var request Request
		failure := failed("invalid_argument", decodeStrictly(body, &request))
		if failure == nil {
			failure = handle(request)
		}
		if failure == nil {
			answer(w, http.StatusOK, struct{}{})
			return
		}
		answer(w, map[string]int{"invalid_argument": 400, "failed_precondition": 400, "not_found": 404, "internal": 500, "unimplemented": 501}[failure.Code], failure)
	}
}

const (
	streamType  = "application/connect+json"
	endOfStream = 2
)

// decodeEnvelope reads the one message that opens a stream.
func decodeEnvelope(body []byte, into any) error {
	if len(body) < 5 || body[0] != 0 || int(binary.BigEndian.Uint32(body[1:])) != len(body)-5 {
		return fmt.Errorf("protocol error: %d bytes are not one plain envelope", len(body))
	}
	return decodeStrictly(body[5:], into)
}

func sendEnvelope(w http.ResponseWriter, flags byte, message any) {
	text, _ := json.Marshal(message)
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{flags}, uint32(len(text))), text...))
	_ = http.NewResponseController(w).Flush()
}
