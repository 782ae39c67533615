// Package netpolicy enforces NetworkPolicy for the pods of one node. Where it cannot, it
// starts no container of a pod that a policy may select.
package netpolicy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/netpolicy/firewall"
	"github.com/podstead/podstead/internal/node/runtime"
)

const (
	// ReasonNotEnforced is in the status of a container that is held back, and in events.
	ReasonNotEnforced  = "NetworkPolicyNotEnforced"
	reasonPeersUnknown = "NetworkPolicyPeersUnknown"

	checkInterval = 2 * time.Second
	pollInterval  = 20 * time.Millisecond
)

var (
	errPending    = errors.New("the node has yet to read the NetworkPolicies and their peers")
	errNoFirewall = errors.New("a NetworkPolicy selects this pod, and this node's runtime cannot enforce it: run the pod on another node, or start this one with --ignore-network-policy")
)

// Firewall holds the rules, as firewall.Tables does.
type Firewall interface {
	Apply(ctx context.Context, s firewall.Snapshot) error
	Intact() bool
	Forget(ip netip.Addr) error
}

// Config is all that an Enforcer needs.
type Config struct {
	// Client should be allowed Rules.
	Client   kubernetes.Interface
	NodeName string
	// Pods watches the node's own pods. The caller runs it.
	Pods      cache.SharedInformer
	Sandboxes func() []runtime.Sandbox
	// Firewall is nil if the runtime has none.
	Firewall Firewall
	// DNS is as in firewall.Snapshot.
	DNS    netip.Addr
	Events record.EventRecorder
}

// Enforcer keeps the firewall up to date.
type Enforcer struct {
	config                           Config
	policies, namespaces, remotePods *watch
	woken                            chan struct{}

	// mu guards the firewall and all below.
	mu        sync.Mutex
	residents map[types.UID]*resident
	// enforcing is whether the last reconcile put its rules in force.
	enforcing bool
}

// New changes nothing.
func New(config Config) (*Enforcer, error) {
	e := &Enforcer{config: config, woken: make(chan struct{}, 1)}
	return e, errors.Join(e.newWatches(), e.wakeOn(config.Pods))
}

func (e *Enforcer) wake() {
	select {
	case e.woken <- struct{}{}:
	default:
	}
}

// Run follows the cluster until ctx ends. The rules stay afterwards.
func (e *Enforcer) Run(ctx context.Context) {
	var watches sync.WaitGroup
	defer watches.Wait()
	watches.Go(func() { e.policies.RunWithContext(ctx) })
	watchPeers := sync.OnceFunc(func() {
		watches.Go(func() { e.namespaces.RunWithContext(ctx) })
		watches.Go(func() { e.remotePods.RunWithContext(ctx) })
	})
	var logged string
	for {
		if e.needsPeers() {
			watchPeers()
		}
		e.mu.Lock()
		s, err := e.reconcile(ctx)
		if !errors.Is(err, errPending) {
			e.warn(s, err)
			if err != nil && err.Error() != logged {
				klog.FromContext(ctx).Error(err, "Cannot enforce NetworkPolicy")
			}
			logged = fmt.Sprint(err)
		}
		e.mu.Unlock()
		if !e.awaitWork(ctx, err) {
			return
		}
	}
}

// awaitWork returns false once ctx has ended. last is the result of the last reconcile.
func (e *Enforcer) awaitWork(ctx context.Context, last error) bool {
	interval := checkInterval
	if errors.Is(last, errPending) {
		interval = pollInterval
	} else if last == nil && len(e.policies.GetStore().ListKeys()) == 0 {
		// There are no rules to check, and a ticker with no interval never ticks.
		interval = 0
	}
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return false
		case <-e.woken:
			return true
		case <-ticks:
		}
		if last != nil || !e.intact() {
			return true
		}
	}
}

func (e *Enforcer) intact() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	// The last reconcile may have been Admit's, whose failure Run has not seen.
	return e.config.Firewall == nil || e.enforcing && e.config.Firewall.Intact()
}

// needsPeers spares a cluster without policies two watches.
func (e *Enforcer) needsPeers() bool {
	return e.config.Firewall != nil && len(e.policies.GetStore().ListKeys()) > 0
}

// reconcile leaves the rules of the last run alone until it knows enough to replace them.
func (e *Enforcer) reconcile(ctx context.Context) (firewall.Snapshot, error) {
	e.enforcing = false
	if e.policies.pending() || !e.config.Pods.HasSynced() {
		return firewall.Snapshot{}, errPending
	}
	// Asked before the snapshot is taken, which might otherwise hold half a list.
	peersPending := e.namespaces.pending() || e.remotePods.pending()
	refusal := e.policies.refusal()
	e.refreshResidents()
	if refusal != nil {
		return firewall.Snapshot{}, unreadable(refusal)
	}
	s := e.snapshot()
	switch {
	case e.config.Firewall == nil:
		return s, nil
	case len(s.Policies) > 0 && peersPending:
		return s, errPending
	}
	err := e.config.Firewall.Apply(ctx, s)
	e.enforcing = err == nil
	return s, err
}

func unreadable(err error) error {
	return fmt.Errorf("the node cannot tell whether a NetworkPolicy selects this pod: let it list and watch networkpolicies, or start it with --ignore-network-policy: %w", err)
}

// warn tells running pods what is wrong with their policies. Stopping a database would do more harm than good.
func (e *Enforcer) warn(s firewall.Snapshot, failure error) {
	reason, problem := ReasonNotEnforced, failure
	if e.config.Firewall == nil {
		problem = cmp.Or(failure, errNoFirewall)
	} else if refusal := cmp.Or(e.namespaces.refusal(), e.remotePods.refusal()); failure == nil && refusal != nil {
		reason, problem = reasonPeersUnknown, fmt.Errorf("some peers that a NetworkPolicy allows are denied: let the node list and watch namespaces and pods: %w", refusal)
	}
	for uid, r := range e.residents {
		switch {
		case problem == nil || r.pod == nil || !r.started || e.policies.HasSynced() && !s.Selects(r.describe(uid)):
			r.warned = ""
		case r.warned != problem.Error():
			r.warned = problem.Error()
			e.config.Events.Event(r.pod, corev1.EventTypeWarning, reason, r.warned)
		}
	}
}
