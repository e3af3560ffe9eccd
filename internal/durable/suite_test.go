package durable_test

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"testing"

	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
	"github.com/sandboa/sandboa/store"
)

var suiteStore store.Store

func init() {
	sandbox.Register("durable", func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		config.Type = "embedded"
		session, _, err := durable.Open(ctx, suiteStore, rand.Text(), config, sandbox.Open)
		if err != nil {
			return nil, err
		}
		return session, nil
	})
}

func TestSuite(t *testing.T) {
	suiteStore = openStore(t, filepath.Join(t.TempDir(), "sessions.db"))
	sandboxtest.Run(t, sandbox.Config{Type: "durable"})
}
