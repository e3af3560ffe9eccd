package main

import (
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/docker"
)

func TestSpreadsheet(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("it downloads pandas; set CI=true to run it")
	}
	t.Run("subprocess", func(t *testing.T) { check(t, sandbox.Config{Type: "subprocess"}) })
	t.Run("docker", func(t *testing.T) {
		image := os.Getenv("SANDBOA_DOCKER_IMAGE")
		if image == "" {
			t.Fatal("set SANDBOA_DOCKER_IMAGE, or use scripts/test-docker")
		}
		check(t, sandbox.Config{Type: "docker", Image: image})
	})
}

func check(t *testing.T, machine sandbox.Config) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	_ = os.Remove(dir + "/chart.png")
	var out strings.Builder
	err := run(t.Context(), machine, dir, &out)
	if err != nil || !strings.Contains(out.String(), `{'East': 720, 'North': 480, 'South': 390}\nFigures drawn and closed: 1.`) {
		t.Fatalf("%v\n%s", err, &out)
	}
	chart, err := os.Open(dir + "/chart.png")
	if err != nil {
		t.Fatal(err)
	}
	defer chart.Close()
	if _, err := png.Decode(chart); err != nil {
		t.Error(err)
	}
}
