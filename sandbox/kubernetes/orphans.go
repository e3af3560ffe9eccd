package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/sandboa/sandboa/internal/machine/mirror"
)

// A pod whose host has died ends by itself, and the next host to come by deletes it.
const (
	// keeperScript is the pod's process 1, which also reaps. It ends when told to, or after two minutes without a beat.
	keeperScript = `trap 'exit 0' TERM; trap 'beat=1' USR1
while :; do
	beat=; sleep 120 &
	until wait $!; do kill -0 $! 2>/dev/null || { beat=1; break; }; done
	[ "$beat" ] || exit 0
done`
	// keptScript waits for the pod's deadline.
	keptScript = `trap 'exit 0' TERM; while :; do sleep 3600 & wait; done`
	// lifelineScript gets the end of its input when the host's connection closes.
	lifelineScript = `echo; while read -r line; do kill -USR1 1; done; kill 1`

	beatEvery  = 20 * time.Second
	sweepEvery = 15 * time.Second
)

// holdLifeline returns once the pod's life is tied to the host's.
func (b *box) holdLifeline(ctx context.Context) error {
	held := make(chan error, 1)
	report := func(err error) {
		select {
		case held <- err:
		default:
		}
	}
	b.working.Go(func() {
		for b.life.Err() == nil {
			var log mirror.Tail
			beats, stop := context.WithCancel(b.life)
			status, err := b.Run(beats, []string{"sh", "-c", lifelineScript}, pulse{beats, b.cluster}, signal(func() { report(nil) }), &log)
			if stop(); err != nil || status <= 128 { // otherwise the guest has killed it
				report(cmp.Or(err, fmt.Errorf("the pod's shell ended (status %d) %s", status, &log)))
				return
			}
			select {
			case <-time.After(time.Second):
			case <-b.life.Done():
			}
		}
	})
	select {
	case err := <-held:
		return err
	case <-time.After(requestTimeout):
		return errors.New("the pod's node did not start a process in it")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// pulse is an input of one line for each beat.
type pulse struct {
	ctx     context.Context
	cluster *cluster
}

func (p pulse) Read(buffer []byte) (int, error) {
	select {
	case <-time.After(beatEvery):
		_ = p.cluster.sweepIfDue(p.ctx) // the next beat tries again
		return copy(buffer, "\n"), nil
	case <-p.ctx.Done():
		return 0, io.EOF
	}
}

// signal is a writer that only tells of each write.
type signal func()

func (s signal) Write(data []byte) (int, error) {
	s()
	return len(data), nil
}

var lastSweep sync.Map // a time for each cluster and namespace

func (c *cluster) sweepIfDue(ctx context.Context) error {
	key := [2]string{c.config.Host, c.namespace}
	if last, ok := lastSweep.Load(key); ok && time.Since(last.(time.Time)) < sweepEvery {
		return nil
	}
	lastSweep.Store(key, time.Now())
	return c.sweep(ctx, time.Now())
}

// sweep deletes the pods that have ended, and those that nobody is waiting for.
func (c *cluster) sweep(ctx context.Context, now time.Time) error {
	const clockSlack = time.Minute
	ctx, cancel := context.WithTimeout(quiet(ctx), requestTimeout)
	defer cancel()
	listed := new(corev1.PodList)
	if err := c.pods(http.MethodGet).Param("labelSelector", label).Param("fieldSelector", "status.phase!=Running").Do(ctx).Into(listed); err != nil {
		return c.explain("list pods", err)
	}
	for _, pod := range listed.Items {
		due, err := time.Parse(time.RFC3339, pod.Annotations[startBy])
		if err == nil && (state{pod: &pod}.isSettled() || now.After(due.Add(clockSlack))) {
			_ = c.remove(ctx, pod.Name) // the next sweep tries again
		}
	}
	return nil
}
