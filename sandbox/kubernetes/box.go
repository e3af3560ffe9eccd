package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/sandboa/sandboa/sandbox"
)

// box is one pod.
type box struct {
	cluster *cluster
	name    string
	keep    bool

	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	lock    sync.Mutex
	state   state
	changed chan struct{} // closed, and replaced, when state changes
}

// state is the last that was heard of a pod.
type state struct {
	pod     *corev1.Pod
	deleted bool
	blind   error // why it cannot be watched
}

// start returns a running pod which, unless it is to be kept, ends with the host.
func start(ctx context.Context, c *cluster, pod *corev1.Pod, config sandbox.Config, s settings) (*box, error) {
	b, err := launch(ctx, c, pod)
	if err != nil {
		return nil, err
	}
	if err = b.awaitStart(ctx, s, config.Progress); err == nil && !config.Keep {
		err = b.holdLifeline(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func launch(ctx context.Context, c *cluster, pod *corev1.Pod) (*box, error) {
	b := &box{cluster: c, name: pod.Name, state: state{pod: pod}, changed: make(chan struct{})}
	b.life, b.end = context.WithCancel(quiet(context.Background()))
	// This also finds a cluster that does not answer, while ctx can still end the wait.
	if err := c.sweepIfDue(ctx); err != nil {
		return nil, err
	}
	request, cancel := context.WithTimeout(b.life, requestTimeout)
	defer cancel()
	if err := c.pods(http.MethodPost).Body(pod).Do(request).Error(); err != nil {
		if _, refused := errors.AsType[*apierrors.StatusError](err); !refused {
			_ = b.Close() // it may have been made all the same
		}
		return nil, c.explain("create a pod", err)
	}
	b.working.Go(b.watch)
	return b, nil
}

// watch follows the pod, because one that is evicted is gone before it can be asked why.
func (b *box) watch() {
	request := func() *rest.Request {
		return b.cluster.pods(http.MethodGet).Param("fieldSelector", "metadata.name="+b.name)
	}
	for again := false; b.life.Err() == nil; again = true {
		if again {
			select {
			case <-time.After(time.Second):
			case <-b.life.Done():
			}
			listed := new(corev1.PodList)
			if err := request().Do(b.life).Into(listed); err == nil && len(listed.Items) == 0 {
				b.update(func(s *state) { s.deleted = true })
				return
			}
		}
		stream, err := request().Param("watch", "true").Watch(b.life)
		if apierrors.IsForbidden(err) {
			b.update(func(s *state) { s.blind = b.cluster.explain("watch pods", err) })
		}
		if err != nil {
			continue
		}
		for event := range stream.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				b.update(func(s *state) { *s = state{pod: pod, deleted: event.Type == watch.Deleted} })
			}
		}
		stream.Stop()
	}
}

func (b *box) update(change func(*state)) {
	b.lock.Lock()
	defer b.lock.Unlock()
	change(&b.state)
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *box) latest() (state, <-chan struct{}) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.state, b.changed
}

func (b *box) awaitStart(ctx context.Context, s settings, progress io.Writer) error {
	const slow = 5 * time.Second
	start, reported := time.Now(), ""
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	for {
		now, changed := b.latest()
		if err := now.failure(); err != nil {
			return err
		}
		if now.isRunning() {
			return nil
		}
		waited, why := time.Since(start), now.delay()
		if reason := now.unschedulable(); reason != "" && waited > s.scheduleTimeout.Duration {
			return fmt.Errorf(`the pod is unschedulable: %s (lower "requests", or for a cluster that adds nodes, raise "schedule_timeout")`, reason)
		}
		if waited > s.startTimeout.Duration {
			return fmt.Errorf(`the pod did not start within the %g s of "start_timeout": %s; see kubectl get events -n %s`, s.startTimeout.Seconds(), why, b.cluster.namespace)
		}
		if progress != nil && waited > slow && why != reported {
			fmt.Fprintf(progress, "Waiting for the pod %s: %s\n", b.name, why)
			reported = why
		}
		select {
		case <-changed:
		case <-tick.C:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (b *box) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	return b.cluster.exec(ctx, b.name, args, stdin, stdout, stderr)
}

func (b *box) Fate(ctx context.Context) error {
	const noticeTime = 5 * time.Second // a node looks at its containers once a second, and then reports
	for expired := time.After(noticeTime); ; {
		now, changed := b.latest()
		if now.isSettled() {
			return now.failure()
		}
		select {
		case <-changed:
		case <-expired:
			return now.failure()
		case <-ctx.Done():
			return now.failure()
		}
	}
}

func (b *box) Close() error {
	defer b.working.Wait()
	defer b.end()
	if b.keep {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	return b.cluster.remove(ctx, b.name)
}
