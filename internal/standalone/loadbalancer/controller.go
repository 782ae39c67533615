// Package loadbalancer gives LoadBalancer Services the host's address. It decides who has which port of it,
// and kube-proxy's rules carry the traffic.
package loadbalancer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/klog/v2"
)

const (
	pollInterval = 5 * time.Second
	// remindInterval is half an event's life. `kubectl describe` shows a Service's events, but not its conditions.
	remindInterval = 30 * time.Minute
	// bootTime is how long the host's programs get to take their ports back after a reboot.
	bootTime = 3 * time.Minute
	// The limit on writes paces a quarrel with a controller that clears our address and has none to give.
	writesPerSecond, writeBurst = 2, 100
)

// Rules are the permissions that Config.Connect's client needs.
func Rules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list", "watch"}},
		{APIGroups: []string{""}, Resources: []string{"services/status"}, Verbs: []string{"update"}},
		{APIGroups: []string{""}, Resources: []string{"events"}, Verbs: []string{"create", "patch"}},
	}
}

// Host is what stays the same for one run of `up`.
type Host struct {
	NodeName string
	Address  netip.Addr
	// Reserved has the ports of `up` itself, which it may not have bound yet, with the flag that sets each.
	Reserved map[Port]string
}

// Config is all that a Controller needs.
type Config struct {
	Host
	// Connect is called when the first LoadBalancer Service is seen.
	Connect func() (kubernetes.Interface, error)
	// Apply returns once the kernel has the rules for an assignment.
	Apply func(Assignment)
	// RulesKept says that the kernel still has the rules of the last run.
	RulesKept bool
}

// A Controller is one of kube-proxy's Service handlers.
type Controller struct {
	config Config
	wake   chan struct{}

	mu       sync.Mutex
	services map[types.UID]*corev1.Service
	// concerned has those that need a decision, or have the condition from one.
	concerned sets.Set[types.UID]

	client   kubernetes.Interface
	recorder record.EventRecorder
	writes   flowcontrol.RateLimiter
	pods     func() []*corev1.Pod
	sockets  sockets
	booted   time.Time
	last     decision
	// warned has the warnings that were sent since reminded.
	warned   sets.Set[warning]
	reminded time.Time
}

// New starts nothing.
func New(config Config) *Controller {
	return &Controller{
		config: config, wake: make(chan struct{}, 1), services: map[types.UID]*corev1.Service{}, concerned: sets.New[types.UID](),
		writes:  flowcontrol.NewTokenBucketRateLimiter(writesPerSecond, writeBurst),
		sockets: sockets{address: config.Address, open: map[Port]io.Closer{}},
	}
}

// OnServiceAdd implements kube-proxy's ServiceHandler.
func (c *Controller) OnServiceAdd(service *corev1.Service) { c.OnServiceUpdate(nil, service) }

// OnServiceDelete implements kube-proxy's ServiceHandler.
func (c *Controller) OnServiceDelete(service *corev1.Service) { c.OnServiceUpdate(service, nil) }

// OnServiceSynced implements kube-proxy's ServiceHandler.
func (c *Controller) OnServiceSynced() {}

// OnServiceUpdate implements kube-proxy's ServiceHandler.
func (c *Controller) OnServiceUpdate(before, after *corev1.Service) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wasConcerned := len(c.concerned) > 0
	if before != nil {
		delete(c.services, before.UID)
		c.concerned.Delete(before.UID)
	}
	if after != nil {
		if c.services[after.UID] = after; manages(after) || hasCondition(after) {
			c.concerned.Insert(after.UID)
		}
	}
	if wasConcerned || len(c.concerned) > 0 {
		c.notify()
	}
}

func (c *Controller) notify() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// list returns no Services unless one of them concerns us.
func (c *Controller) list() []*corev1.Service {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.concerned) == 0 {
		return nil
	}
	return slices.Collect(maps.Values(c.services))
}

// Resume makes the first decision. It comes once the Services are known and before kube-proxy's first sync, which then interrupts none of them.
func (c *Controller) Resume(ctx context.Context) error {
	var system unix.Sysinfo_t
	if err := unix.Sysinfo(&system); err != nil {
		return fmt.Errorf("reading the host's uptime: %w", err)
	}
	c.booted = time.Now().Add(bootTime - time.Duration(system.Uptime)*time.Second)
	services := c.list()
	c.last.state = recall(services, c.config.Address, c.config.RulesKept)
	c.config.Apply(Assignment{c.config.Address, c.last.holders})
	if err := c.assign(ctx, services); err != nil {
		return err
	}
	// Once there are rules, the next start believes the statuses. Run tries again after an error.
	_ = c.report(ctx, services)
	return nil
}

// Run follows Resume, and returns when ctx ends.
func (c *Controller) Run(ctx context.Context) {
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		case <-again:
		}
		services := c.list()
		err := c.assign(ctx, services)
		if err == nil {
			err = c.report(ctx, services)
		}
		if err != nil && ctx.Err() == nil {
			klog.ErrorS(err, "Cannot bring the LoadBalancer Services up to date")
		}
		switch again = nil; {
		case err != nil || c.last.poll:
			again = time.After(pollInterval)
		case c.last.waits():
			again = time.After(remindInterval - time.Since(c.reminded))
		}
	}
}

func (c *Controller) connect(ctx context.Context) (err error) {
	if c.client, err = c.config.Connect(); err != nil {
		return err
	}
	if c.pods, err = watchPods(ctx, c.client, c.notify); err != nil {
		return err
	}
	events := record.NewBroadcaster(record.WithContext(ctx))
	events.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: c.client.CoreV1().Events("")})
	c.recorder = events.NewRecorder(scheme.Scheme, corev1.EventSource{Component: Name})
	return nil
}

// assign decides, and makes it so on the host.
func (c *Controller) assign(ctx context.Context, services []*corev1.Service) (err error) {
	s := snapshot{Host: c.config.Host, state: c.last.state, services: services, booted: c.booted}
	if len(services) > 0 {
		if c.pods == nil {
			if err := c.connect(ctx); err != nil {
				return err
			}
		}
		s.pods = c.pods()
	}
	wanted := sets.New[Port]()
	for _, service := range services {
		if manages(service) {
			for _, p := range service.Spec.Ports {
				wanted.Insert(portOf(p))
			}
		}
	}
	if s.listeners, err = c.sockets.listeners(wanted); err != nil {
		return err
	}
	s.now = time.Now()
	d := c.decideAndBind(s)
	before := c.last.holders
	if c.last = d; maps.Equal(before, d.holders) {
		return nil
	}
	c.config.Apply(Assignment{c.config.Address, d.holders})
	if err := (udpFlowsTo{c.config.Address, changedUDPPorts(before, d.holders)}).forget(); err != nil {
		klog.ErrorS(err, "A port has changed hands, but its UDP senders may not notice")
	}
	return nil
}

// decideAndBind decides again whenever binding finds a user of a port that the list of listeners lacked.
func (c *Controller) decideAndBind(s snapshot) decision {
	for {
		d := decide(s)
		busy, err := c.sockets.keep(d.bound)
		if err != nil {
			klog.ErrorS(err, "Cannot keep a LoadBalancer Service's port from the host's programs")
		}
		if busy = slices.DeleteFunc(busy, func(port Port) bool { return len(s.listeners[port]) > 0 }); len(busy) == 0 {
			return d
		}
		for _, port := range busy {
			s.listeners[port] = []listener{{}}
		}
	}
}

// report writes the last decision into statuses and events.
func (c *Controller) report(ctx context.Context, services []*corev1.Service) (failed error) {
	if time.Since(c.reminded) >= remindInterval {
		c.warned, c.reminded = nil, time.Now()
	}
	for w := range c.last.warnings.Difference(c.warned) {
		c.recorder.Event(&w.object, corev1.EventTypeWarning, w.reason, w.message)
	}
	c.warned = c.last.warnings
	for _, service := range services {
		v := c.last.verdicts[service.UID]
		if v.reason == "" && !hasCondition(service) {
			continue
		}
		updated := *service
		if updated.Status = v.status(service, c.config.Address, time.Now()); equality.Semantic.DeepEqual(updated.Status, service.Status) {
			continue
		}
		if err := c.writes.Wait(ctx); err != nil {
			return err
		}
		switch _, err := c.client.CoreV1().Services(service.Namespace).UpdateStatus(ctx, updated.DeepCopy(), metav1.UpdateOptions{FieldManager: Name}); {
		case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
			// The watch brings the news.
		case err != nil:
			failed = errors.Join(failed, fmt.Errorf("writing the status of the Service %s: %w", nameOf(service), err))
		case v.reason == reasonAssigned:
			c.recorder.Event(service, corev1.EventTypeNormal, v.reason, v.message)
		}
	}
	return failed
}
