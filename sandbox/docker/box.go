package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/events"
	"github.com/moby/moby/client"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/internal/machine/remote"
)

const (
	// requestTimeout bounds a request that must not be given up halfway, lest a container be left.
	requestTimeout = time.Minute
	// lastWordsTime lets the output of a container that has ended arrive.
	lastWordsTime = 200 * time.Millisecond
	// lastEventTime bounds the wait for a busy engine to report that a container has ended.
	lastEventTime = 8 * time.Second
)

// box is one container.
type box struct {
	engine            *client.Client
	name, image, user string
	keep, gVisor      bool

	id       string
	lifeline *client.HijackedResponse // the keeper's streams
	log      mirror.Tail              // what came on them
	life     context.Context          // ends when the container does
	end      context.CancelFunc

	stopEvents  context.CancelFunc
	eventsEnded chan struct{} // closed after the container's last event
	lastOOM     atomic.Int64
}

func (b *box) start(ctx context.Context, options client.ContainerCreateOptions, progress io.Writer) (warnings []string, err error) {
	options.Name = b.name
	warnings, err = b.create(ctx, options)
	if errdefs.IsNotFound(err) {
		if err := pull(ctx, b.engine, b.image, progress); err != nil {
			return nil, err
		}
		warnings, err = b.create(ctx, options)
	}
	runtime := options.HostConfig.Runtime
	if err == nil && runtime != "" {
		err = b.checkRuntime(ctx, runtime)
	}
	if err != nil && runtime != "" && strings.Contains(err.Error(), runtime) {
		return nil, fmt.Errorf("the engine cannot use the runtime %q; install it and list it under \"runtimes\" in daemon.json: %w", runtime, err)
	}
	if err != nil {
		return nil, fmt.Errorf("the engine did not make a container of the image %q: %w", b.image, err)
	}
	attached, err := b.engine.ContainerAttach(ctx, b.id, client.ContainerAttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil { // Podman sets the container up here, and says what is wrong only when asked to start it
		_, why := b.engine.ContainerStart(ctx, b.id, client.ContainerStartOptions{})
		return nil, fmt.Errorf("a container of the image %q did not start: %w", b.image, cmp.Or(why, err))
	}
	b.lifeline = &attached.HijackedResponse
	b.life, b.end = context.WithCancel(context.Background())
	listening, stop := context.WithCancel(context.Background())
	b.stopEvents, b.eventsEnded = stop, make(chan struct{})
	go b.watchEvents(listening)
	go func() {
		_, _ = stdcopy.StdCopy(&b.log, &b.log, attached.Reader) // however they end, Fate asks the engine
		time.AfterFunc(lastWordsTime, b.end)
	}()
	if _, err := b.engine.ContainerStart(ctx, b.id, client.ContainerStartOptions{}); err != nil {
		return nil, fmt.Errorf("a container of the image %q did not start: %w", b.image, err)
	}
	return warnings, nil
}

func (b *box) create(ctx context.Context, options client.ContainerCreateOptions) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	created, err := b.engine.ContainerCreate(ctx, options)
	b.id = created.ID
	return created.Warnings, err
}

// checkRuntime refuses an engine that takes the setting and ignores it, as Podman 4 does.
func (b *box) checkRuntime(ctx context.Context, runtime string) error {
	found, err := b.engine.ContainerInspect(ctx, b.id, client.ContainerInspectOptions{})
	if host := found.Container.HostConfig; err == nil && (host == nil || host.Runtime != runtime) {
		return fmt.Errorf("it ignored %q; with Podman, leave the setting out and choose the runtime in containers.conf", runtime)
	}
	return err
}

func (b *box) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	return b.runAs(ctx, b.user, args, stdin, stdout, stderr)
}

func (b *box) runAs(ctx context.Context, user string, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(b.life, cancel)() // the engine can leave the streams open when a runtime crashes
	exec, err := b.engine.ExecCreate(ctx, b.id, client.ExecCreateOptions{User: user, Cmd: args, AttachStdin: stdin != nil, AttachStdout: true, AttachStderr: true})
	if err != nil {
		return 0, err
	}
	streams, err := b.engine.ExecAttach(ctx, exec.ID, client.ExecAttachOptions{})
	if err != nil {
		return 0, err
	}
	defer streams.Close()
	defer context.AfterFunc(ctx, streams.Close)()
	if stdin != nil {
		go func() {
			_, _ = io.Copy(streams.Conn, stdin) // a process need not read it all
			_ = streams.CloseWrite()
		}()
	}
	// Input that is left unread makes the engine's close a reset, so the status decides.
	_, streamErr := stdcopy.StdCopy(stdout, stderr, streams.Reader)
	for wait := time.Millisecond; wait < 4*time.Second; wait *= 2 {
		state, err := b.engine.ExecInspect(ctx, exec.ID, client.ExecInspectOptions{})
		if err != nil || !state.Running {
			return state.ExitCode, err
		}
		time.Sleep(wait)
	}
	return 0, errors.Join(errors.New("the connection to the engine broke while a process was running"), streamErr)
}

// chmod needs no capability, because it runs as the directories' owner: root, or for Podman's volumes the keeper.
func (b *box) chmod(ctx context.Context, mode string, dirs []string) error {
	const script = `status=0; for dir; do [ -O "$dir" ] && chmod "$0" "$dir" || status=1; done; exit $status`
	for _, owner := range []string{"0:0", keeperUser} {
		status, err := b.runAs(ctx, owner, append([]string{"sh", "-c", script, mode}, dirs...), nil, io.Discard, io.Discard)
		if err != nil || status == 0 {
			return err
		}
	}
	return nil
}

func (b *box) Fate(ctx context.Context) error {
	const noticeTime = 2 * time.Second // between the end of a container's processes and that of its streams
	select {
	case <-b.life.Done():
	case <-time.After(noticeTime):
		return nil
	}
	if _, err := b.engine.Ping(ctx, client.PingOptions{}); err != nil {
		return fmt.Errorf("the engine at %s no longer answers: %w", b.engine.DaemonHost(), err)
	}
	recently := time.Now().Add(-10 * time.Second).UnixNano()
	if b.lastOOM.Load() < recently {
		select {
		case <-b.eventsEnded:
		case <-time.After(lastEventTime):
		}
	}
	if b.lastOOM.Load() >= recently {
		return fmt.Errorf("the container ended: %w", remote.ErrOutOfMemory)
	}
	if said := b.log.String(); said != "" { // only init speaks, and only when there is no shell
		return fmt.Errorf("the image %q cannot run sh, which every sandbox needs: %s", b.image, said)
	}
	return errors.New("the container was stopped or removed from outside")
}

// watchEvents notes when the kernel kills for want of memory, because a container that has ended is not there
// to be asked. What is killed under gVisor is a part of its kernel, after which the rest may hang.
func (b *box) watchEvents(ctx context.Context) {
	defer close(b.eventsEnded)
	actions := []string{string(events.ActionOOM), string(events.ActionKill), string(events.ActionDie)}
	stream := b.engine.Events(ctx, client.EventsListOptions{Filters: client.Filters{}.Add("container", b.id).Add("event", actions...)})
	for killedByEngine := false; ; {
		select {
		case event := <-stream.Messages:
			switch event.Action {
			case events.ActionOOM:
				if b.lastOOM.Store(time.Now().UnixNano()); b.gVisor {
					time.AfterFunc(lastWordsTime, b.end)
					_, _ = b.engine.ContainerKill(b.life, b.id, client.ContainerKillOptions{}) // it may have ended already
				}
			case events.ActionKill:
				killedByEngine = true
			default:
				// Nothing inside can kill gVisor's kernel, and its end may overtake the news of the reason.
				if b.gVisor && !killedByEngine && event.Actor.Attributes["exitCode"] == "137" {
					b.lastOOM.Store(time.Now().UnixNano())
				}
				return
			}
		case <-stream.Err:
			return
		}
	}
}

func (b *box) Close() error {
	defer b.engine.Close()
	if b.lifeline != nil {
		defer b.lifeline.Close()
		defer b.end()
		defer b.stopEvents()
	}
	if b.id == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	var err error
	if b.keep {
		_, err = b.engine.ContainerStop(ctx, b.id, client.ContainerStopOptions{Timeout: new(0)})
	} else if _, err = b.engine.ContainerRemove(ctx, b.id, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true}); err != nil {
		err = b.awaitRemoval(ctx, err)
	}
	if err != nil && !errdefs.IsNotFound(err) {
		return fmt.Errorf("closing the container %s: %w", b.name, err)
	}
	return nil
}

// awaitRemoval allows for the engine's own removal of a container that has ended.
func (b *box) awaitRemoval(ctx context.Context, failure error) error {
	if !errdefs.IsConflict(failure) {
		return failure
	}
	wait := b.engine.ContainerWait(ctx, b.id, client.ContainerWaitOptions{Condition: container.WaitConditionRemoved})
	select {
	case <-wait.Result:
		return nil
	case err := <-wait.Error:
		return err
	}
}
