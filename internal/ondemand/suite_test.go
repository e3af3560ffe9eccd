package ondemand_test

import (
	"context"
	"testing"

	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func init() {
	sandbox.Register("on demand", func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		config.Type = "embedded"
		like, err := sandbox.Open(ctx, config)
		if err != nil {
			return nil, err
		}
		return ondemand.New(like.Describe(), func(ctx context.Context) (sandbox.Session, error) { return sandbox.Open(ctx, config) }), like.Close()
	})
}

func TestSuite(t *testing.T) { sandboxtest.Run(t, sandbox.Config{Type: "on demand"}) }
