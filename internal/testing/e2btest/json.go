package e2btest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// refuse gives an error in the form of the control plane, the proxy and /files.
func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, map[string]any{"code": status, "message": message})
}

// readRequest decodes a request to the control plane, or refuses it.
func readRequest(w http.ResponseWriter, r *http.Request, into any) bool {
	body, err := io.ReadAll(r.Body)
	if kind := r.Header.Get("Content-Type"); kind != "application/json" {
		err = fmt.Errorf("unexpected Content-Type %q", kind)
	}
	if err == nil {
		err = decodeStrictly(body, into)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return err == nil
}

// decodeStrictly refuses the keys that into lacks, and those in the wrong case, which encoding/json accepts.
func decodeStrictly(text []byte, into any) error {
	if err := json.Unmarshal(text, into); err != nil {
		return err
	}
	var given, understood any
	again, _ := json.Marshal(into)
	_, _ = json.Unmarshal(text, &given), json.Unmarshal(again, &understood)
	return compareKeys(given, understood)
}

func compareKeys(given, understood any) error {
	object, _ := given.(map[string]any)
	known, _ := understood.(map[string]any)
	for key, value := range object {
		if _, found := known[key]; !found {
			return fmt.Errorf("unknown field %q", key)
		}
		if err := compareKeys(value, known[key]); err != nil {
			return err
		}
	}
	return nil
}
