package workload

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// unscheduled is for tests of objects, which need no container to start.
const unscheduled = `{pod: {nodeSelector: {nowhere: at-all}}}`

func TestTheQueueExampleMakesItsObjects(t *testing.T) {
	f := newFixture(t)
	example, err := os.ReadFile("../../examples/queue.yaml")
	f.check(err)
	f.Apply(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: important}, value: 1}`)
	f.Apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: queue}}`)
	f.check(f.TryApply(t.Context(), string(example)))

	names := []string{"queue-0", "queue-10", "queue-11", "queue-2"}
	f.AwaitPods(names...)
	f.awaitCondition("queue", v1alpha1.ConditionReconciling, v1alpha1.ReasonUnschedulable, "queue-0 is not scheduled")
	for _, name := range names {
		f.claim("data-" + name)
		if selector := get[corev1.Service](f, name).Spec.Selector; selector[v1alpha1.LabelInstance] != name {
			t.Errorf("Service %s selects %v", name, selector)
		}
	}
	if small, large := f.pod("queue-0"), f.pod("queue-10"); small.Labels[v1alpha1.LabelTemplate] != "" || large.Labels[v1alpha1.LabelTemplate] != "large" {
		t.Errorf("the pods have labels %v and %v", small.Labels, large.Labels)
	}
}

func TestTheLongestNamesAreValid(t *testing.T) {
	f := newFixture(t)
	name, long := strings.Repeat("w", 52), strings.Repeat("x", 63)
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: value}}`)
	f.check(f.TryApply(t.Context(), f.manifest(name, server, fmt.Sprintf(`{ordinals: {discrete: [2147483647]}, service: {perInstance: true},
		volumes: [{name: %[1]s, size: 1Mi}], pod: {disruptionBudget: {maxUnavailable: 1}},
		sidecars: [{name: %[1]s, image: IMAGE1, command: IDLE, SMALL, grants: [{name: %[1]s, secret: s, mountPath: /g}]}]}`, long))))
	f.AwaitWorkload(name)
	if got := f.Exec(name+"-2147483647", long, "hostname"); len(got) != 63 {
		t.Errorf("the host name is %s", got)
	}
}

func TestOrdinalsMoveBetweenTemplatesWithTheirClaims(t *testing.T) {
	f := newFixture(t)
	templates := func(a, b, extra string) string {
		return `{instances: [{name: a, replicas: 3, ordinals: {discrete: ` + a + `}},
			{name: b, replicas: 3, ordinals: {discrete: ` + b + `}, env: [{name: B, value: b}]` + extra + `}]}`
	}
	f.run(noDrain, withVolume, `{replicas: 6, podNamingRule: Combined}`, templates("[0, 1, 2]", "[3, 4, 5]", ""))
	f.watchServing(5)
	f.Store("w-2", "two")

	f.change(templates("[0, 1, 3]", "[2, 4, 5]", ""), "w-2", "w-3")
	if claim := f.claim("data-w-2"); f.Exec("w-2", "main", "sh", "-c", "echo $B $(cat /data/value)") != "b two" || claim.Labels[v1alpha1.LabelTemplate] != "b" {
		t.Errorf("w-2 did not take its data to b; its claim has labels %v", claim.Labels)
	}

	bigger := `, volumes: [{name: data, size: 2Mi}]`
	f.change(templates("[0, 1, 3]", "[2, 4, 5]", bigger))
	before := f.containers()
	f.edit(templates("[0, 1, 2]", "[3, 4, 5]", bigger))
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidSpec, "spec.instances[0].volumes[data]", "w-2 cannot move")
	f.wantRestarted(before)
}

func TestAssignmentsSurviveTheLossOfStatusAndPods(t *testing.T) {
	f := newFixture(t)
	f.create(unscheduled, withVolume, `{replicas: 3, podNamingRule: Combined, instances: [{name: a}]}`)
	f.AwaitPods("w-0", "w-1", "w-2")
	const grown = `{replicas: 4, podNamingRule: Combined, instances: [{name: a}]}`
	f.edit(grown)
	f.AwaitPods("w-0", "w-1", "w-2", "w-3")
	want := f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonUnschedulable).Status.Assignments

	f.Delete("w", &v1alpha1.Workload{})
	f.AwaitPods()
	f.create(unscheduled, withVolume, grown)
	got := f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonUnschedulable).Status.Assignments
	if fmt.Sprint(got) != fmt.Sprint(want) || got[1].Ordinals[0].Start != 2 {
		t.Errorf("the assignments were %v, and are %v", want, got)
	}
}

func TestAnOrdinalThatReturnsGetsTheDiskThatRetentionPromises(t *testing.T) {
	for retention, wantSame := range map[v1alpha1.Retention]bool{v1alpha1.Retain: true, v1alpha1.Delete: false} {
		t.Run(string(retention), func(t *testing.T) {
			f := newFixture(t)
			// The pod is slow to stop, so that the scale-up comes while it is still there.
			f.run(noDrain, withVolume, `{replicas: 2, command: [httpd, -f, -p, "8080", -h, /], pod: {terminationGracePeriodSeconds: 2},
				volumeRetention: {whenScaled: `+string(retention)+`}}`)
			before := f.claim("data-w-1").UID
			f.edit(`{replicas: 1}`)
			f.Eventually("w-1 to be on its way out", func(ctx context.Context) error {
				var pod corev1.Pod
				if err := f.Get(ctx, "w-1", &pod); err != nil || pod.DeletionTimestamp != nil {
					return client.IgnoreNotFound(err)
				}
				return fmt.Errorf("it is not")
			})
			f.edit(`{replicas: 2}`)
			f.AwaitWorkload("w")
			if same := f.claim("data-w-1").UID == before; same != wantSame {
				t.Errorf("the claim is the same one: %t", same)
			}
			if wantSame {
				f.awaitEvent("ReusedClaim", "data-w-1")
			}
		})
	}
}

func TestOnlyAnInstanceThatIsScaledAwayLosesItsClaim(t *testing.T) {
	f := newFixture(t)
	f.create(unscheduled, withVolume, `{replicas: 5, offlineInstances: [w-0], service: {perInstance: true}}`)
	f.AwaitPods("w-1", "w-2", "w-3", "w-4", "w-5")
	kept := map[string]types.UID{"data-w-4": f.claim("data-w-4").UID, "data-w-5": f.claim("data-w-5").UID}

	f.edit(`{replicas: 4}`)
	f.AwaitPods("w-1", "w-2", "w-3", "w-4")
	f.edit(`{replicas: 3, offlineInstances: [w-0, w-4], volumeRetention: {whenScaled: Delete}}`)
	f.AwaitPods("w-1", "w-2", "w-3")
	f.edit(`{replicas: 2}`)
	f.awaitGone("data-w-3", &corev1.PersistentVolumeClaim{})
	f.awaitGone("w-3", &corev1.Service{})

	f.edit(`{replicas: 3, offlineInstances: [w-0]}`)
	f.AwaitPods("w-1", "w-2", "w-4")
	for name, uid := range kept {
		if claim := f.claim(name); claim.UID != uid || claim.DeletionTimestamp != nil {
			t.Errorf("claim %s was deleted", name)
		}
	}
}

func TestServicesFollowTheSpec(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, `{provides: {http: 8080, dns: 5353/UDP}, hostPorts: {http: 18080},
		service: {type: NodePort, externalTrafficPolicy: Local, ports: [{name: http, port: 80, nodePort: 30180}]}}`)
	host := f.pod("w-0").Status.HostIP
	f.Eventually("the node port", func(ctx context.Context) error {
		_, err := cluster.Fetch(ctx, host, 30180, "/version")
		return err
	})
	if got := f.pod("w-0").Spec.Containers[0].Ports[1].HostPort; got != 18080 {
		t.Errorf("the host port is %d", got)
	}
	if main, headless := get[corev1.Service](f, "w").Spec, get[corev1.Service](f, "w-headless").Spec; len(main.Ports) != 1 ||
		len(headless.Ports) != 2 || headless.Ports[0].Protocol != corev1.ProtocolUDP || !headless.PublishNotReadyAddresses {
		t.Errorf("the Services are %v and %v", main, headless)
	}

	f.change(`{service: null}`)
	if main := get[corev1.Service](f, "w").Spec; main.Type != corev1.ServiceTypeClusterIP || len(main.Ports) != 2 {
		t.Errorf("the main Service is %v", main)
	}
	f.change(`{service: {headlessName: w}}`, "w-0")
	f.awaitGone("w-headless", &corev1.Service{})
	if address := get[corev1.Service](f, "w").Spec.ClusterIP; address != corev1.ClusterIPNone || f.pod("w-0").Spec.Subdomain != "w" {
		t.Errorf("Service w has the address %s", address)
	}
}

func TestAnAutoscalerDrivesScale(t *testing.T) {
	f := newFixture(t)
	f.create(unscheduled)
	f.AwaitPods("w-0")
	f.Apply(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: w},
		spec: {minReplicas: 2, maxReplicas: 3, scaleTargetRef: {apiVersion: podstead.dev/v1alpha1, kind: Workload, name: w}}}`)
	f.AwaitPods("w-0", "w-1")
}

func (f *fixture) awaitEvent(reason, text string) {
	f.t.Helper()
	f.Eventually("an event "+reason+" about "+text, func(ctx context.Context) error {
		var events corev1.EventList
		if err := f.Client().List(ctx, &events); err != nil {
			return err
		}
		if !slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return e.Reason == reason && strings.Contains(e.Message, text) }) {
			return fmt.Errorf("it is not among the %d", len(events.Items))
		}
		return nil
	})
}
