package adopt

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

const steadySet = `
set:
  metadata: {name: db, namespace: ns, uid: set}
  spec:
    serviceName: peers
    selector: {matchLabels: {app: db}}
    updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1"}]}}
    volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 2Gi}}}}]
  status: {updateRevision: r1}
pods:
  - metadata: {name: db-0, labels: {app: db, controller-revision-hash: r1}, ownerReferences: [{uid: set, controller: true}]}
    status: {conditions: [{type: Ready, status: "True"}]}
claims:
  - {metadata: {name: data-db-0}, spec: {resources: {requests: {storage: 1Gi}}}}
  - {metadata: {name: data-db-1, labels: {app: db}}}
  - {metadata: {name: data-db-2, labels: {app: other}}}
  - {metadata: {name: data-db-old-0, labels: {app: db}}}
services:
  - {metadata: {name: peers}, spec: {clusterIP: None, selector: {app: db}}}
  - {metadata: {name: db}, spec: {selector: {app: db}, sessionAffinity: ClientIP, ports: [{port: 1}]}}
  - {metadata: {name: public}, spec: {selector: {app: db}, ports: [{port: 1}]}}
  - {metadata: {name: unrelated}, spec: {selector: {app: other}}}
budgets: [{metadata: {name: quorum, uid: budget}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: db}}}}]
`

func observed(t *testing.T) (observed Observed) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(steadySet), &observed); err != nil {
		t.Fatal(err)
	}
	return observed
}

func TestThePlanTakesWhatIsTheStatefulSetsAndNoMore(t *testing.T) {
	plan, err := Decide(observed(t), false)
	if err != nil {
		t.Fatal(err)
	}
	if spec := plan.Workload.Spec; !spec.Volumes[0].Size.Equal(resource.MustParse("1Gi")) || spec.Rollout.MaxUnavailable != nil {
		t.Errorf("a claim would grow, or instances be replaced together: %+v", spec)
	}
	plan.Workload, plan.Notes = nil, nil
	want := &Plan{
		SetUID: "set", Pods: map[string]int32{"db-0": 0}, Claims: map[string]int32{"data-db-0": 0, "data-db-1": 1},
		Services: []string{"peers", "db"}, Drained: []string{"public"}, OldBudget: &Reference{"quorum", "budget"},
	}
	if diff := cmp.Diff(want, plan); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestWhatCannotBeKeptIsRefused(t *testing.T) {
	foreign := []metav1.OwnerReference{{Kind: "Database", Name: "x", UID: "x", Controller: new(true)}}
	foreignPod := func(o *Observed) {
		o.Pods = append(o.Pods, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "canary", Labels: map[string]string{"app": "db"}}})
	}
	for want, spoil := range map[string]func(*Observed){
		"Database x controls the StatefulSet": func(o *Observed) { o.Set.OwnerReferences = foreign },
		"partition holds pods back":           func(o *Observed) { o.Set.Spec.UpdateStrategy.RollingUpdate.Partition = new(int32(1)) },
		"db-0 is not ready":                   func(o *Observed) { o.Pods[0].Status.Conditions = nil },
		"db-0 is on its way out":              func(o *Observed) { o.Set.Spec.Replicas = new(int32(0)) },
		"has no pod db-1":                     func(o *Observed) { o.Set.Spec.Replicas = new(int32(2)) },
		"wait for the update":                 func(o *Observed) { o.Set.Status.UpdateRevision = "r2" },
		"data-db-0 is being deleted":          func(o *Observed) { o.Claims[0].DeletionTimestamp = new(metav1.Now()) },
		"data-db-0 is controlled by Database": func(o *Observed) { o.Claims[0].OwnerReferences = foreign },
		"block devices": func(o *Observed) {
			o.Set.Spec.VolumeClaimTemplates[0].Spec.VolumeMode = new(corev1.PersistentVolumeBlock)
		},
		"peers names the pods but is not":    func(o *Observed) { o.Services[0].Spec.ClusterIP = "10.0.0.1" },
		"needs the name of Service db":       func(o *Observed) { o.Services[1].Spec.Selector["role"] = "primary" },
		"Service db also selects pod canary": foreignPod,
		"quorum also protects pod canary":    foreignPod,
	} {
		observed := observed(t)
		spoil(&observed)
		if _, err := Decide(observed, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALossMustBeAccepted(t *testing.T) {
	observed := observed(t)
	observed.Set.Spec.Template.Spec.HostPID = true
	if _, err := Decide(observed, false); err == nil || !strings.Contains(err.Error(), "spec.template.spec.hostPID would be lost") {
		t.Errorf("got %v", err)
	}
	if _, err := Decide(observed, true); err != nil {
		t.Error(err)
	}
}

func TestABudgetThatAllowsNoEvictionIsRefused(t *testing.T) {
	budget := func(name, limit string) string {
		return "{metadata: {name: " + name + "}, spec: {selector: {matchLabels: {app: db}}, " + limit + "}},"
	}
	for budgets, want := range map[string]string{
		budget("a", "maxUnavailable: 0"):                                    "a spec.maxUnavailable is 0,",
		budget("a", "maxUnavailable: 0%"):                                   "a spec.maxUnavailable is 0%,",
		budget("a", "minAvailable: 1"):                                      "a spec.minAvailable 1 needs 1 of 1",
		budget("a", "minAvailable: 51%"):                                    "a spec.minAvailable 51% needs 1 of 1",
		budget("a", ""):                                                     "a sets no limit",
		budget("a", "maxUnavailable: 1") + budget("b", "maxUnavailable: 1"): "a and b select the same pods",
		budget("a", "maxUnavailable: 1%"):                                   "",
		"{metadata: {name: a}, spec: {selector: {matchLabels: {app: other}}, maxUnavailable: 0}}": "",
	} {
		observed := observed(t)
		observed.Budgets = nil
		if err := yaml.UnmarshalStrict([]byte("["+budgets+"]"), &observed.Budgets); err != nil {
			t.Fatal(err)
		}
		if _, err := Decide(observed, true); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", budgets, err, want)
		}
	}
}
