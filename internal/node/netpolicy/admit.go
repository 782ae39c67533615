package netpolicy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/podstead/podstead/internal/node/retry"
)

// Admit returns nil once a container may start in the pod's sandbox: the rules then know
// its address, and nothing of the address's last pod is left.
func (e *Enforcer) Admit(ctx context.Context, pod *corev1.Pod) error {
	if pod.Spec.HostNetwork {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, retry.RequestTimeout)
	defer cancel()
	// A restart must not depend on the API server.
	for current := e.hasStarted(pod); ; {
		var err error
		if !current {
			err = e.checkCache(ctx, pod.Namespace)
			current = err == nil
		}
		if current {
			err = e.admit(ctx, pod)
		}
		if !errors.Is(err, errPending) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pollInterval):
		}
	}
}

func (e *Enforcer) hasStarted(pod *corev1.Pod) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.residents[pod.UID]
	return r != nil && r.started
}

// checkCache makes sure of a policy that was stored just before the pod, since the two come by different watches.
func (e *Enforcer) checkCache(ctx context.Context, namespace string) error {
	if err := e.policies.refusal(); err != nil {
		return unreadable(err)
	}
	if !e.policies.HasSynced() {
		return errPending
	}
	stored, err := e.config.Client.NetworkingV1().NetworkPolicies(namespace).List(ctx, metav1.ListOptions{})
	if apierrors.IsForbidden(err) {
		return unreadable(err)
	} else if err != nil {
		return fmt.Errorf("reading the NetworkPolicies: %w", err)
	}
	cached, err := e.policies.GetIndexer().ByIndex(cache.NamespaceIndex, namespace)
	if err != nil {
		return err
	}
	versions := map[string]string{}
	for _, object := range cached {
		policy := object.(*networkingv1.NetworkPolicy)
		versions[policy.Name] = policy.ResourceVersion
	}
	if len(versions) != len(stored.Items) || slices.ContainsFunc(stored.Items, func(policy networkingv1.NetworkPolicy) bool {
		return versions[policy.Name] != policy.ResourceVersion
	}) {
		return errPending
	}
	return nil
}

func (e *Enforcer) admit(ctx context.Context, pod *corev1.Pod) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	// Only a pod's first container brings anything new to the rules.
	if e.refreshResidents(); e.enforcing && e.residents[pod.UID] != nil && e.residents[pod.UID].started && e.config.Firewall.Intact() {
		return nil
	}
	s, err := e.reconcile(ctx)
	r := e.residents[pod.UID]
	switch {
	case r == nil:
		return cmp.Or(err, errors.New("the pod has no address"))
	case r.started && len(s.Policies) > 0 && !s.Selects(r.describe(pod.UID)):
		return nil
	case err != nil:
		// A new pod waits even if no policy selects it, since the old rules may grant its address something.
		return err
	}
	if e.config.Firewall == nil {
		if s.Selects(r.describe(pod.UID)) {
			return errNoFirewall
		}
	} else if !r.started {
		if err := e.config.Firewall.Forget(r.ip); err != nil {
			return err
		}
	}
	r.started = true
	return nil
}
