package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// checkPolicies makes sure that the namespace's policies let a pod with these labels connect to nothing.
func (c *cluster) checkPolicies(ctx context.Context, podLabels map[string]string) error {
	ctx, cancel := context.WithTimeout(quiet(ctx), requestTimeout)
	defer cancel()
	result := c.api.Get().AbsPath("/apis/networking.k8s.io/v1").Namespace(c.namespace).Resource("networkpolicies").Do(ctx)
	if err := result.Error(); err != nil {
		return c.explain("list NetworkPolicies", err)
	}
	var listed networkingv1.NetworkPolicyList
	text, _ := result.Raw() // its error is the one above
	if err := json.Unmarshal(text, &listed); err != nil {
		return fmt.Errorf("the cluster's list of NetworkPolicies: %w", err)
	}
	return denyEgress(listed.Items, podLabels)
}

// denyEgress follows Kubernetes: a pod that no egress policy selects may connect to anything, and any other to what one of them allows.
func denyEgress(policies []networkingv1.NetworkPolicy, podLabels map[string]string) error {
	selected := false
	for _, policy := range policies {
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		if err != nil {
			return fmt.Errorf("the NetworkPolicy %q: %w", policy.Name, err)
		}
		if !selector.Matches(labels.Set(podLabels)) || !slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress) {
			continue
		}
		if len(policy.Spec.Egress) > 0 {
			return fmt.Errorf("the NetworkPolicy %q gives pods a way out; have its podSelector leave out those labelled %s=%s", policy.Name, label, offline)
		}
		selected = true
	}
	if !selected {
		return fmt.Errorf("no NetworkPolicy denies egress to pods labelled %s=%s; apply those in deploy/sandboxes.yaml", label, offline)
	}
	return nil
}
