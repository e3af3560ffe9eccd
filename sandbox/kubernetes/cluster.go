package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // a kubeconfig's auth-provider, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"
	"k8s.io/streaming/pkg/httpstream"
)

// cluster is the pods of one namespace. The generated clientset would link, and initialise, every API group.
type cluster struct {
	config    *rest.Config
	api       *rest.RESTClient
	namespace string
}

// requestTimeout bounds a request that must not be given up halfway, lest a pod be left.
const requestTimeout = 30 * time.Second

func connect(s settings) (*cluster, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.WarnIfAllMissing, rules.MigrationRules = s.kubeconfig, false, nil
	overrides := &clientcmd.ConfigOverrides{CurrentContext: s.context}
	overrides.Context.Namespace = s.namespace
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	c := new(cluster)
	var err error
	if c.config, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return nil, errors.New(`no cluster is configured; set "kubeconfig" or KUBECONFIG, or run in a pod with a service account`)
	}
	if err == nil {
		c.namespace, _, err = loader.Namespace()
	}
	if err == nil {
		scheme := runtime.NewScheme()
		scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Pod{}, &corev1.PodList{})
		metav1.AddToGroupVersion(scheme, corev1.SchemeGroupVersion)
		c.config.APIPath, c.config.GroupVersion = "/api", &corev1.SchemeGroupVersion
		c.config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
		c.config.UserAgent, c.config.WarningHandlerWithContext, c.config.QPS = "sandboa", rest.NoWarnings{}, -1
		c.api, err = rest.RESTClientFor(c.config)
	}
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig: %w", err)
	}
	return c, nil
}

// quiet keeps client-go from writing to the host's stderr what it also returns.
func quiet(ctx context.Context) context.Context { return logr.NewContext(ctx, logr.Discard()) }

func (c *cluster) pods(verb string) *rest.Request {
	return c.api.Verb(verb).Namespace(c.namespace).Resource("pods")
}

// remove has the pod leave the API at once. Its node then kills it.
func (c *cluster) remove(ctx context.Context, name string) error {
	err := c.pods(http.MethodDelete).Name(name).Body(&metav1.DeleteOptions{GracePeriodSeconds: new(int64)}).Do(quiet(ctx)).Error()
	if err == nil || apierrors.IsNotFound(err) {
		return nil
	}
	return c.explain("delete the pod "+name, err)
}

func (c *cluster) exec(ctx context.Context, pod string, args []string, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	request := c.pods(http.MethodPost).Name(pod).SubResource("exec").Param("container", containerName).Param("stdout", "true").Param("stderr", "true")
	if stdin != nil {
		request.Param("stdin", "true")
	}
	for _, arg := range args {
		request.Param("command", arg)
	}
	// Before Kubernetes 1.30, only SPDY can end a process's input.
	websocket, err := remotecommand.NewWebSocketExecutor(c.config, http.MethodGet, request.URL().String())
	if err != nil {
		return 0, err
	}
	spdy, err := remotecommand.NewSPDYExecutor(c.config, http.MethodPost, request.URL())
	if err != nil {
		return 0, err
	}
	executor, err := remotecommand.NewFallbackExecutor(websocket, spdy, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
	if err != nil {
		return 0, err
	}
	err = executor.StreamWithContext(quiet(ctx), remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout, Stderr: stderr})
	if exit, ok := errors.AsType[exec.CodeExitError](err); ok || err == nil {
		return exit.Code, nil
	}
	return 0, c.explain("run a process in the pod (pods/exec)", err)
}

// explain says what kind of refusal the API server's is, and what to do about it.
func (c *cluster) explain(action string, err error) error {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	switch text := err.Error(); {
	case errors.Is(err, context.Canceled):
		return err
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s does not accept the credentials; log in again: %w", c.config.Host, err)
	case strings.Contains(text, "exceeded quota") || strings.Contains(text, "failed quota"):
		return fmt.Errorf("the quota of the namespace %q has no room for the pod; close other sandboxes, lower the limits or raise the quota: %w", c.namespace, err)
	case strings.Contains(text, "is forbidden: User"):
		return fmt.Errorf("no permission to %s in the namespace %q; apply and bind the Role in deploy/sandboxes.yaml: %w", action, c.namespace, err)
	case strings.Contains(text, "RuntimeClass"):
		return fmt.Errorf(`the cluster cannot use that "runtime_class_name"; see kubectl get runtimeclass: %w`, err)
	case apierrors.IsNotFound(err) && strings.HasPrefix(text, "namespaces "):
		return fmt.Errorf(`the namespace %q does not exist; apply deploy/sandboxes.yaml, or set "namespace": %w`, c.namespace, err)
	case answered:
		return fmt.Errorf("the cluster refused to %s: %w", action, err)
	}
	return fmt.Errorf("the connection to the cluster at %s failed: %w", c.config.Host, err)
}
