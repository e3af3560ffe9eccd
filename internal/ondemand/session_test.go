package ondemand

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

type counted struct {
	sandbox.Session
	closes int
}

func (c *counted) Close() error {
	c.closes++
	return nil
}

func TestSessionThatOpensTooLateIsClosed(t *testing.T) {
	late := new(counted)
	caller, giveUp := context.WithCancel(t.Context())
	s := Opening{Opener: func(ctx context.Context) (sandbox.Session, error) {
		giveUp()
		<-ctx.Done()
		return late, nil
	}}
	if _, err := s.Get(caller); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	if err := errors.Join(s.Close(), s.Close()); err != nil || late.closes != 1 {
		t.Errorf("closed %d times: %v", late.closes, err)
	}
	if _, err := s.Get(t.Context()); !errors.Is(err, python.ErrClosed) {
		t.Error(err)
	}
}

func TestPanicIsAnError(t *testing.T) {
	s := Opening{Opener: func(context.Context) (sandbox.Session, error) { panic("bug") }}
	if _, err := s.Get(t.Context()); !strings.Contains(fmt.Sprint(err), "panicked: bug") || s.Close() != nil {
		t.Error(err)
	}
}
