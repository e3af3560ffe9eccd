package gateway

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const rememberedVersion = 1

// rememberedList is the file that keeps a server's last tool list from one process to the next.
type rememberedList struct {
	Version int               `json:"version"`
	Tools   []json.RawMessage `json:"tools"`
}

// rememberedPath returns the file of a server's list, or "" if the user has no cache directory.
// Credentials are no part of a server's identity: it is the same server when its token is renewed, or missing.
func rememberedPath(dir string, server Server) string {
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(cache, "sandboa")
	}
	workingDir := server.Dir
	if server.Command != "" {
		workingDir, _ = filepath.Abs(cmp.Or(server.Dir, "."))
	}
	identity := fmt.Sprintf("%q", append([]string{server.Name, server.URL, server.Command, workingDir}, server.Args...))
	return filepath.Join(dir, "tool-lists", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(identity))))
}

// recallList returns nil if the file is missing, damaged or of another version.
func recallList(path string) []rawjson.Value {
	var list rememberedList
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &list) != nil || list.Version != rememberedVersion || list.Tools == nil {
		return nil
	}
	definitions := []rawjson.Value{}
	for _, definition := range list.Tools {
		if len(rawjson.Value(definition).Get("name").Text()) == 0 {
			return nil
		}
		definitions = append(definitions, rawjson.Value(definition))
	}
	return definitions
}

// rememberList replaces the file in one step. A server may quote its credentials in a description or a default, so those are blanked out.
func rememberList(path string, definitions []rawjson.Value, secrets secrets) error {
	list := rememberedList{Version: rememberedVersion, Tools: []json.RawMessage{}}
	for _, definition := range definitions {
		name := string(definition.Get("name").Text())
		if name == "" {
			continue
		}
		list.Tools = append(list.Tools, rawjson.MapStrings(definition, func(text string) string {
			if text == name {
				return text
			}
			return secrets.scrub(text)
		}))
	}
	text, err := rawjson.Marshal(list)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
