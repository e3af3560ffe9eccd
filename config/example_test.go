package config_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sandboa/sandboa/config"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, config.DefaultFile)
	if err := config.Set(path, config.Change{Keys: []string{"sandboxes", "embedded", "max_memory_bytes"}, Value: "64MB"}); err != nil {
		log.Fatal(err)
	}

	file, err := config.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	selected, err := file.Select("") // for sandboa.Options.Sandbox
	if err == nil {
		err = file.CheckWorkspace(selected)
	}
	fmt.Println(selected.Type, selected.Limits.MaxMemory, err)
	// Output: embedded 64000000 <nil>
}
