package node

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/podstead/podstead/internal/node/netpolicy"
	"github.com/podstead/podstead/internal/node/netpolicy/firewall"
	"github.com/podstead/podstead/internal/node/plan"
)

// openPolicy leaves a.policy nil if the node is to ignore NetworkPolicy.
func (a *agent) openPolicy(ctx context.Context, events record.EventRecorder) (err error) {
	rules := firewallOf(a.runtime)
	if a.config.IgnoreNetworkPolicy {
		if rules == nil {
			return nil
		}
		// The rules of an earlier run would go stale.
		return rules.Apply(ctx, firewall.Snapshot{})
	}
	client := a.client
	if a.config.PolicyREST != nil {
		if client, err = newClient(a.config.PolicyREST); err != nil {
			return err
		}
	}
	a.policy, err = netpolicy.New(netpolicy.Config{
		Client: client, NodeName: a.config.Name, Pods: a.pods, Sandboxes: a.runtime.Sandboxes,
		Firewall: rules, DNS: a.config.BuiltInDNS, Events: events,
	})
	return err
}

func (a *agent) runPolicy(ctx context.Context) {
	if a.policy != nil {
		a.policy.Run(ctx)
	}
}

func (a *agent) awaitPolicy(ctx context.Context, pod *corev1.Pod) error {
	if a.policy == nil {
		return nil
	}
	if err := a.policy.Admit(ctx, pod); err != nil {
		return plan.WithReason(netpolicy.ReasonNotEnforced, err)
	}
	return nil
}
