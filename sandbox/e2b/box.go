package e2b

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

const (
	keyHeader = "X-Api-Key"
	// cancelGrace is how long a cancelled opening waits to delete its sandbox, in case the program is about to exit.
	cancelGrace  = 5 * time.Second
	closeTimeout = 20 * time.Second
)

// box is a sandbox, from its creation to its deletion. It is a remote.Box and a remote.Files.
type box struct {
	settings
	id        string
	memoryMiB int64
	api, envd *client
	keep      bool

	stopExtending context.CancelFunc
	extending     sync.WaitGroup
	mu            sync.Mutex
	notExtended   error // why the last extension failed
}

// create makes a sandbox, which is extended until it is closed.
func create(ctx context.Context, s settings, config sandbox.Config) (*box, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	b := &box{settings: s}
	b.api = &client{url: s.apiURL, header: http.Header{keyHeader: {s.key}}, secrets: []string{s.key}, patience: s.patience}
	created := make(chan error, 1)
	go func() { created <- b.create(ctx, config) }()
	select {
	case err := <-created:
		return b, err
	case <-ctx.Done():
	}
	deleted := make(chan struct{})
	go func() {
		defer close(deleted)
		if <-created == nil {
			_ = b.Close()
		}
	}()
	select {
	case <-deleted:
	case <-time.After(cancelGrace):
	}
	return nil, context.Cause(ctx)
}

func (b *box) create(ctx context.Context, config sandbox.Config) error {
	var answer struct {
		SandboxID, Domain, EnvdVersion, EnvdAccessToken string
		MemoryMB                                        int64
	}
	// Only the answer names the sandbox that a cancelled opening must delete.
	err := b.control(ctx, request{method: http.MethodPost, path: "/v2/sandboxes", uninterrupted: true}, map[string]any{
		"templateID": b.template, "timeout": b.lifetime / time.Second, "allow_internet_access": config.Network, "metadata": labels(config.Metadata),
		// Otherwise every port that the guest listens on has a public address, with or without the internet. envd has its own token.
		"network": map[string]any{"allowPublicTraffic": false},
	}, &answer)
	if err != nil {
		return fmt.Errorf("cannot create a sandbox from the template %q: %w", b.template, err)
	}
	b.api.secrets = append(b.api.secrets, answer.EnvdAccessToken)
	// The id and the domain become part of the address that the token is sent to.
	if !consistsOf(answer.SandboxID, "-") {
		return fmt.Errorf("the answer of %s is not E2B's: the sandbox's id is %q", b.apiURL, b.api.quote(answer.SandboxID))
	}
	b.id, b.memoryMiB = answer.SandboxID, answer.MemoryMB
	if answer.Domain != "" && !isDomain(answer.Domain) {
		err = fmt.Errorf("the answer of %s is not E2B's: the sandbox's domain is %q", b.apiURL, b.api.quote(answer.Domain))
	} else if !closesInput(answer.EnvdVersion) {
		err = fmt.Errorf("the template %q has envd %q, and 0.5.2 or newer is needed; rebuild the template", b.template, b.api.quote(answer.EnvdVersion))
	}
	if err != nil {
		return errors.Join(err, b.delete())
	}
	b.envd = &client{url: b.envdURL(b.id, answer.Domain), secrets: b.api.secrets, patience: b.patience, header: http.Header{
		"E2b-Sandbox-Id": {b.id}, "E2b-Sandbox-Port": {envdPort}, "X-Access-Token": {answer.EnvdAccessToken}, "Connect-Protocol-Version": {"1"},
	}}
	life, stop := context.WithCancel(context.Background())
	b.stopExtending = stop
	b.extending.Go(func() { b.keepAlive(life) })
	return nil
}

// closesInput reports whether envd has CloseStdin. One that does also knows the template's default user.
func closesInput(version string) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	return err == nil && slices.Compare([]int{major, minor, patch}, []int{0, 5, 2}) >= 0
}

// control calls the control plane.
func (b *box) control(ctx context.Context, r request, in, out any) error {
	err := b.api.call(ctx, r, in, out)
	if answer := refused(err); answer.status == http.StatusUnauthorized {
		return fmt.Errorf("E2B refused the API key; check E2B_API_KEY or api_key (%s)", answer.message)
	}
	return err
}

// keepAlive extends the sandbox often enough that two extensions in a row may fail.
func (b *box) keepAlive(life context.Context) {
	interval := b.lifetime / 4
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-life.Done():
			return
		}
		ctx, cancel := context.WithTimeout(life, interval)
		err := b.extend(ctx)
		cancel()
		if refused(err).status == http.StatusNotFound {
			return
		}
		b.mu.Lock()
		b.notExtended = err
		b.mu.Unlock()
	}
}

func (b *box) extend(ctx context.Context) error {
	return b.control(ctx, request{method: http.MethodPost, path: "/sandboxes/" + b.id + "/timeout"}, map[string]any{"timeout": b.lifetime / time.Second}, nil)
}

func (b *box) Fate(ctx context.Context) error {
	var answer struct{ State string }
	err := b.control(ctx, request{method: http.MethodGet, path: "/sandboxes/" + b.id}, nil, &answer)
	switch {
	case refused(err).status == http.StatusNotFound:
		return b.gone()
	case answer.State == "paused":
		return fmt.Errorf("the E2B sandbox %s was paused by someone else; open a new one", b.id)
	}
	return nil
}

// gone covers both causes, which E2B does not tell apart.
func (b *box) gone() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := fmt.Errorf("the E2B sandbox %s has expired or was deleted, with all that was in it", b.id)
	if b.notExtended != nil {
		return fmt.Errorf("%w; it could not be extended: %s", err, b.notExtended.Error())
	}
	return err
}

func (b *box) Close() error {
	b.stopExtending()
	b.extending.Wait()
	if !b.keep {
		return b.delete()
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = b.extend(ctx) // a whole lifetime for inspection; without it, there is still most of one
	return nil
}

func (b *box) delete() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	err := b.control(ctx, request{method: http.MethodDelete, path: "/sandboxes/" + b.id}, nil, nil)
	if err == nil || refused(err).status == http.StatusNotFound {
		return nil
	}
	return fmt.Errorf("the E2B sandbox %s was not deleted, and expires within %s: %w", b.id, b.lifetime, err)
}
