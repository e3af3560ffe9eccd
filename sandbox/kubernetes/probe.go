package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	// probePort is the one that deploy/sandboxes.yaml opens in the listener.
	probePort = "8471"
	// probePatience is how long a listener may take to listen, and a policy to apply.
	probePatience = 10 * time.Second
	// statusBlocked is that of a dialer's connect, when the network did not let it through in a second.
	statusBlocked = 3
)

// dialer is a program that can listen and connect. Each is given a shell script, with the address in $0 and the port in $1.
type dialer struct{ program, listen, connect string }

var dialers = []dialer{{
	program: "python3",
	listen: `exec python3 -c 'import socket, sys
server = socket.socket(socket.AF_INET6 if ":" in sys.argv[1] else socket.AF_INET)
server.bind((sys.argv[1], int(sys.argv[2])))
server.listen(64)
while True: server.accept()[0].close()' "$0" "$1"`,
	connect: `exec python3 -c 'import socket, sys
client = socket.socket(socket.AF_INET6 if ":" in sys.argv[1] else socket.AF_INET)
client.settimeout(1)
sys.exit(3 if client.connect_ex((sys.argv[1], int(sys.argv[2]))) else 0)' "$0" "$1"`,
}, {
	program: "perl", // in every image that is made from Debian or Ubuntu
	listen:  `exec perl -MIO::Socket::IP -e '$server = IO::Socket::IP->new(LocalHost => shift, LocalPort => shift, Listen => 64) or die $@; $server->accept while 1' "$0" "$1"`,
	connect: `exec perl -MIO::Socket::IP -e 'IO::Socket::IP->new(PeerHost => shift, PeerPort => shift, Timeout => 1) or exit 3' "$0" "$1"`,
}, {
	program: "busybox",
	listen:  `exec busybox nc -ll -p "$1" -e true`,
	connect: `busybox nc -w 1 "$0" "$1" -e true; status=$?; exit $((status == 1 ? 3 : status))`,
}}

// probe has an offline pod connect to a listening one, and to nothing else. It
// returns errReached, or how long after a pod's start the policy can be relied on.
func (c *cluster) probe(ctx context.Context, config sandbox.Config, s settings) (lag time.Duration, err error) {
	// Both pods are small, and end with the host.
	config.Keep, config.Limits.MaxMemory = false, 256<<20
	s.cpus, s.requests, s.deadline.Duration = min(s.cpus, 0.5), nil, 2*s.startTimeout.Duration+time.Minute

	pod := specify(config, s, nil)
	pod.Labels = podLabels(s, listening)
	listener, err := start(ctx, c, pod, config, s)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, listener.Close()) }()
	target, err := listener.listen(ctx, config.Image)
	if err != nil {
		return 0, err
	}

	// Within one node, no firewall between nodes can pass for a policy.
	pod = specify(config, s, nil)
	pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
		Weight: 100, Preference: corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{{
			Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{target.node},
		}}},
	}}}}
	caller, err := start(ctx, c, pod, config, s)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, caller.Close()) }()
	if lag, err = awaitBlock(ctx, func() (bool, error) { return caller.reaches(ctx, target) }); err != nil {
		return 0, err
	}
	alive, err := listener.reaches(ctx, target)
	if err == nil && !alive {
		err = errors.New("the pod that was to be reached stopped listening")
	}
	return lag, err
}

// awaitBlock tries until several attempts in a row have failed, since the network of a new pod may drop the first ones by accident.
func awaitBlock(ctx context.Context, reaches func() (bool, error)) (lag time.Duration, err error) {
	const enough, spacing = 3, time.Second
	began := time.Now()
	for failures := 0; ; {
		tried := time.Now()
		reached, err := reaches()
		switch {
		case err != nil:
			return 0, err
		case reached && tried.Sub(began) >= probePatience:
			return 0, errReached
		case reached:
			failures, lag = 0, 2*(time.Since(began)+spacing) // the next pod's policy may be slower
		default:
			failures++
		}
		if failures == enough {
			return lag, nil
		}
		if err := pause(ctx, spacing-time.Since(tried)); err != nil {
			return 0, err
		}
	}
}

// endpoint is a pod that listens.
type endpoint struct {
	dialer
	address, node string
}

// listen returns once the pod has reached itself, which no policy can forbid. That also shows that the dialer works in this image.
func (b *box) listen(ctx context.Context, image string) (endpoint, error) {
	var found, log mirror.Tail
	find := []string{"sh", "-c", `for program; do command -v "$program" >/dev/null && echo "$program" && break; done`, "sh"}
	for _, d := range dialers {
		find = append(find, d.program)
	}
	if _, err := b.Run(ctx, find, nil, &found, io.Discard); err != nil {
		return endpoint{}, err
	}
	i := slices.IndexFunc(dialers, func(d dialer) bool { return d.program == found.String() })
	if i < 0 {
		return endpoint{}, fmt.Errorf("the image %q has no python3, perl or busybox to try the network with; add one", image)
	}
	listening := false
	for deadline := time.Now().Add(probePatience); time.Now().Before(deadline); {
		// A pod can be running before its address is reported.
		if now, _ := b.latest(); now.pod.Status.PodIP != "" {
			target := endpoint{dialers[i], now.pod.Status.PodIP, now.pod.Spec.NodeName}
			if !listening {
				listening = true
				b.working.Go(func() {
					_, _ = b.Run(b.life, []string{"sh", "-c", target.listen, target.address, probePort}, nil, io.Discard, &log) // it ends with the pod
				})
			}
			if reached, err := b.reaches(ctx, target); reached || err != nil {
				return target, err
			}
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return endpoint{}, err
		}
	}
	return endpoint{}, fmt.Errorf("%s in the image %q did not listen at its pod's address: %s", dialers[i].program, image, &log)
}

func (b *box) reaches(ctx context.Context, target endpoint) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var log mirror.Tail
	status, err := b.Run(ctx, []string{"sh", "-c", target.connect, target.address, probePort}, nil, io.Discard, &log)
	if err == nil && status != 0 && status != statusBlocked {
		err = fmt.Errorf("%s could not try a connection (status %d): %s", target.program, status, &log)
	}
	return status == 0, err
}
