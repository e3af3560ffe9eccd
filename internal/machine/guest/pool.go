package guest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

const (
	// maxPooledAge leaves most of a pod's deadline to whoever takes it.
	maxPooledAge = 10 * time.Minute
	checkEvery   = 5 * time.Second
	maxBackoff   = time.Minute
)

// Pool keeps machines ready, each with its worker started. None that leaves it ever comes back.
type Pool struct {
	config sandbox.Config
	open   Opener
	warmUp string
	ready  chan pooled

	life    context.Context
	end     context.CancelFunc
	lock    sync.Mutex // held to add to working
	working sync.WaitGroup
}

type pooled struct {
	*Machine
	since time.Time
}

// NewPool returns once size machines are ready.
func NewPool(ctx context.Context, config sandbox.Config, open Opener, size int, imports []string) (*Pool, error) {
	config, err := withDefaults(config)
	if err != nil {
		return nil, err
	}
	p := &Pool{config: machineOnly(config), open: open, ready: make(chan pooled, size)}
	for _, name := range append([]string{"asyncio"}, imports...) {
		p.warmUp += "__import__(" + strconv.Quote(name) + ")\n"
	}
	p.life, p.end = context.WithCancel(context.Background())
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var remote atomic.Bool
	for range size {
		p.working.Go(func() {
			m, err := p.warm(ctx)
			if err != nil {
				cancel(err)
				return
			}
			remote.Store(m.Info().Remote)
			p.ready <- pooled{m, time.Now()}
		})
	}
	p.working.Wait()
	if err = context.Cause(ctx); err == nil && !remote.Load() && config.Workspace != "" {
		// A local machine refuses a workspace that holds its own programs, but a pooled one is never shown it.
		var trial sandbox.Machine
		if trial, err = open(ctx, config); err == nil {
			err = trial.Close()
		}
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.working.Go(p.tend)
	return p, nil
}

// machineOnly clears what is applied above a machine, and so may differ between those who take one.
func machineOnly(config sandbox.Config) sandbox.Config {
	config.Workspace, config.PersistFiles, config.Metadata, config.MaxOutput = "", false, nil, DefaultMaxOutput
	config.Packages, config.TransferDirs, config.Pool = nil, nil, nil
	config.WorkspaceOnDemand, config.WorkspaceRoot, config.Used = false, "", sandbox.Usage{}
	l := config.Limits
	config.Limits = sandbox.Limits{MaxDuration: l.MaxDuration, MaxMemory: l.MaxMemory, MaxDisk: l.MaxDisk, MaxFiles: l.MaxFiles, MaxOpenFiles: l.MaxOpenFiles}
	return config
}

func (p *Pool) warm(ctx context.Context) (*Machine, error) {
	m, err := start(ctx, p.config, p.open)
	if err != nil {
		return nil, err
	}
	m.Config.Limits.Timeout = 2 * time.Minute
	session := m.newSession()
	result, err := session.Run(ctx, sandbox.Request{Code: p.warmUp, Filename: "<pool>", DiscardValue: true})
	if m.warm.Store(session.worker); err == nil && result.Error != nil {
		err = fmt.Errorf("the pool's imports failed: %w", result.Error)
	}
	if err == nil && m.Info().Remote { // the first command beside the worker is slow to start
		_, err = m.Exec(ctx, sandbox.Command{Args: []string{"sh", "-c", ":"}})
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// replace removes a machine, if there is one, and opens another. While that
// fails, callers find the pool empty and open their own, and so see the error.
func (p *Pool) replace(old *Machine) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.life.Err() != nil {
		if old != nil {
			_ = old.Close()
		}
		return
	}
	p.working.Go(func() {
		if old != nil {
			_ = old.Close() // one that cannot be removed ends by itself
		}
		for backoff := time.Second; p.life.Err() == nil; backoff = min(2*backoff, maxBackoff) {
			if m, err := p.warm(p.life); err == nil {
				p.ready <- pooled{m, time.Now()}
				return
			}
			select {
			case <-time.After(backoff):
			case <-p.life.Done():
			}
		}
	})
}

// tend replaces the machines that have died or grown old while they waited.
func (p *Pool) tend() {
	for {
		select {
		case <-time.After(checkEvery):
		case <-p.life.Done():
			return
		}
		for range len(p.ready) {
			if next := p.next(); next.Machine != nil {
				p.ready <- next
			}
		}
	}
}

// next takes a sound machine, if one is ready.
func (p *Pool) next() pooled {
	for {
		select {
		case m := <-p.ready:
			if m.current.Load().loss() == nil && !m.warm.Load().hasEnded() && time.Since(m.since) < maxPooledAge {
				return m
			}
			p.replace(m.Machine)
		default:
			return pooled{}
		}
	}
}

// Take implements [sandbox.Pool].
func (p *Pool) Take(config sandbox.Config) sandbox.Machine {
	if !reflect.DeepEqual(machineOnly(config), p.config) {
		return nil
	}
	m := p.next().Machine
	if m == nil {
		return nil
	}
	p.replace(nil)
	return m
}

// Close removes the machines that are waiting.
func (p *Pool) Close() error {
	p.lock.Lock()
	p.end()
	p.lock.Unlock()
	p.working.Wait()
	var closing sync.WaitGroup
	failures := make([]error, cap(p.ready))
	for i := range failures {
		select {
		case m := <-p.ready:
			closing.Go(func() { failures[i] = m.Close() })
		default:
		}
	}
	closing.Wait()
	return errors.Join(failures...)
}
