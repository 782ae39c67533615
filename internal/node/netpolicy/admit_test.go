package netpolicy

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiruntime "k8s.io/apimachinery/pkg/runtime"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/record"

	"github.com/podstead/podstead/internal/node/netpolicy/firewall"
	"github.com/podstead/podstead/internal/node/runtime"
)

type fakeFirewall struct {
	err     error
	applied []firewall.Snapshot
	forgot  int
}

func (f *fakeFirewall) Apply(_ context.Context, s firewall.Snapshot) error {
	f.applied = append(f.applied, s)
	return f.err
}
func (f *fakeFirewall) Intact() bool            { return true }
func (f *fakeFirewall) Forget(netip.Addr) error { f.forgot++; return nil }

var testPod = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "db", UID: "db", Labels: map[string]string{"app": "db"}}}

func selecting(app string) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{
		ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: app},
		Spec:       networkingv1.NetworkPolicySpec{PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}},
	}
}

// start runs an Enforcer on a node that has testPod, until it is idle.
func start(t *testing.T, client *fake.Clientset, rules Firewall, running bool) (*Enforcer, chan string) {
	t.Helper()
	sandbox := runtime.Sandbox{UID: testPod.UID, Namespace: testPod.Namespace, Ready: true, IP: netip.MustParseAddr("10.0.0.2")}
	if running {
		sandbox.Containers = []runtime.Container{{}}
	}
	events, pods := record.NewFakeRecorder(10), coreinformers.NewPodInformer(fake.NewSimpleClientset(testPod), "", 0, nil)
	e, err := New(Config{Client: client, Pods: pods, Firewall: rules, Events: events, Sandboxes: func() []runtime.Sandbox { return []runtime.Sandbox{sandbox} }})
	if err != nil {
		t.Fatal(err)
	}
	var tasks sync.WaitGroup
	t.Cleanup(tasks.Wait)
	tasks.Go(func() { pods.RunWithContext(t.Context()) })
	tasks.Go(func() { e.Run(t.Context()) })
	time.Sleep(time.Minute)
	return e, events.Events
}

func fail(client *fake.Clientset, resource string, err error) {
	client.PrependReactor("list", resource, func(clienttesting.Action) (bool, apiruntime.Object, error) { return true, nil, err })
}

func TestWhatCannotBeEnforcedIsHeldBackOrReported(t *testing.T) {
	broken := func() Firewall { return &fakeFirewall{err: errors.New("nft failed")} }
	for name, test := range map[string]struct {
		rules              Firewall
		selects, forbidden string
		running            bool
		refusal, event     string
	}{
		"enforced":                    {rules: &fakeFirewall{}, selects: "db", running: true},
		"no firewall":                 {selects: "db", refusal: "cannot enforce"},
		"no firewall, not selected":   {selects: "other"},
		"no firewall, running":        {selects: "db", running: true, refusal: "cannot enforce", event: ReasonNotEnforced},
		"policies forbidden":          {rules: &fakeFirewall{}, selects: "other", forbidden: "networkpolicies", refusal: "list and watch"},
		"policies forbidden, running": {rules: &fakeFirewall{}, selects: "other", forbidden: "networkpolicies", running: true, refusal: "list and watch", event: ReasonNotEnforced},
		"peers forbidden":             {rules: &fakeFirewall{}, selects: "db", forbidden: "namespaces", running: true, event: reasonPeersUnknown},
		"nft fails, new pod":          {rules: broken(), selects: "other", refusal: "nft failed"},
		"nft fails, running":          {rules: broken(), selects: "db", running: true, refusal: "nft failed", event: ReasonNotEnforced},
		"nft fails, another restarts": {rules: broken(), selects: "other", running: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client := fake.NewSimpleClientset(selecting(test.selects))
				fail(client, test.forbidden, apierrors.NewForbidden(corev1.Resource(test.forbidden), "", errors.New("no")))
				e, events := start(t, client, test.rules, test.running)
				if err := e.Admit(t.Context(), testPod); (err == nil) != (test.refusal == "") || err != nil && !strings.Contains(err.Error(), test.refusal) {
					t.Errorf("Admit returned %v, want %q", err, test.refusal)
				}
				if test.event != "" && (len(events) == 0 || !strings.Contains(<-events, test.event)) {
					t.Errorf("there is no event %s", test.event)
				}
				if len(events) > 0 {
					t.Errorf("unexpected event %s", <-events)
				}
			})
		})
	}
}

func TestANewPodWaitsForAPolicyThatTheWatchHasYetToDeliver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, slow, rules := fake.NewSimpleClientset(), apiwatch.NewFake(), &fakeFirewall{}
		client.PrependWatchReactor("networkpolicies", clienttesting.DefaultWatchReactor(slow, nil))
		e, _ := start(t, client, rules, false)
		for _, action := range client.Actions() {
			if resource := action.GetResource().Resource; resource != "networkpolicies" {
				t.Errorf("without a policy, it reads %s", resource)
			}
		}
		if err := client.Tracker().Add(selecting("db")); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Second, func() { slow.Add(selecting("db")) })
		if err := e.Admit(t.Context(), testPod); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		if last := rules.applied[len(rules.applied)-1]; len(last.Policies) != 1 || len(last.Pods) != 1 {
			t.Errorf("the pod was admitted under %+v", last)
		}

		fail(client, "networkpolicies", errors.New("the API server is down"))
		rules.applied = nil
		if err := e.Admit(t.Context(), testPod); err != nil || rules.forgot != 1 || len(rules.applied) > 0 {
			t.Errorf("a restart got %v, forgot connections %d times, and compiled the rules %d times", err, rules.forgot, len(rules.applied))
		}
	})
}

func TestTheRulesOfTheLastRunStayUntilThePeersAreKnown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, rules := fake.NewSimpleClientset(selecting("db")), &fakeFirewall{}
		fail(client, "pods", errors.New("not yet"))
		start(t, client, rules, true)
		synctest.Wait()
		if len(rules.applied) > 0 {
			t.Errorf("it applied %+v", rules.applied)
		}
	})
}

func TestRulesThatAnAdmissionFailedToWriteAreTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rules := &fakeFirewall{}
		e, _ := start(t, fake.NewSimpleClientset(selecting("db")), rules, false)
		synctest.Wait()
		rules.err = errors.New("nft failed")
		if err := e.Admit(t.Context(), testPod); err == nil {
			t.Fatal("the pod was admitted")
		}
		e.mu.Lock()
		rules.err, rules.applied = nil, nil
		e.mu.Unlock()
		time.Sleep(time.Minute)
		synctest.Wait()
		if len(rules.applied) != 1 {
			t.Errorf("the rules were then written %d times, want once", len(rules.applied))
		}
	})
}
