package rollout

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

func parse[T any](t testing.TB, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

// nodeWorld is a world whose node has a size, and in which the test gives the scheduler's verdict on placeholders.
type nodeWorld struct {
	*world
	placeholders map[string]*corev1.Pod
	// binds gives a placeholder its node, or none.
	binds func(*corev1.Pod) string
	// forbids has the cluster refuse every placeholder.
	forbids bool
	// reach is the node affinity of every volume.
	reach    *corev1.NodeSelector
	failures map[types.UID]*plan.Note
	made     []*corev1.Pod
	// started is how many containers had been when the test began.
	started int
}

func newNodeWorld(t *testing.T, fragments ...string) *nodeWorld {
	return withNodes(newWorld(t, fragments...))
}

func withNodes(w *world) *nodeWorld {
	s := &nodeWorld{world: w, started: len(w.Started), placeholders: map[string]*corev1.Pod{}, binds: func(*corev1.Pod) string { return "" }}
	s.nodes = map[string]*corev1.Node{}
	s.addNode(model.NodeName, "4Gi")
	return s
}

func (s *nodeWorld) addNode(name, memory string) {
	s.nodes[name] = parse[corev1.Node](s.t, `{metadata: {name: `+name+`, labels: {kubernetes.io/hostname: `+name+`}}, status: {allocatable: {cpu: 8, memory: `+memory+`}}}`)
}

func (s *nodeWorld) see() *observe.Snapshot {
	seen := s.snapshot()
	seen.Pods = append(seen.Pods, slices.Collect(maps.Values(s.placeholders))...)
	for i := range seen.Claims {
		seen.Claims[i].Spec.VolumeName = "pv-" + seen.Claims[i].Name
	}
	seen.AllNodes, seen.Failures, seen.Volumes = true, s.failures, map[string]*corev1.PersistentVolume{}
	for _, name := range diagnose.Ask(seen).Volumes {
		seen.Volumes[name] = &corev1.PersistentVolume{Spec: corev1.PersistentVolumeSpec{NodeAffinity: &corev1.VolumeNodeAffinity{Required: s.reach}}}
	}
	return seen
}

// pass is one of the operator, and one of the scheduler.
func (s *nodeWorld) pass() {
	decided := Decide(s.see())
	for _, task := range append([]plan.Task{{Steps: decided.Prerequisites}}, decided.Tasks...) {
		for _, step := range task.Steps {
			if !s.carryOut(step) {
				break
			}
		}
	}
	s.workload.Status = decided.Status(nil)
	for _, placeholder := range s.placeholders {
		if placeholder.Spec.NodeName == "" {
			placeholder.Spec.NodeName = s.binds(placeholder)
			placeholder.Status.Conditions = []corev1.PodCondition{noRoom}
		}
	}
}

var noRoom = corev1.PodCondition{
	Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
	Message: "0/1 nodes are available: 1 Insufficient memory. preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod.",
}

func (s *nodeWorld) carryOut(step plan.Step) bool {
	switch name := step.Object.GetName(); {
	case !observe.IsPlaceholder(step.Object):
		return s.apply(step)
	case step.Verb == plan.Delete:
		delete(s.placeholders, name)
	case s.placeholders[name] != nil:
		s.t.Fatalf("%s is made twice", name)
	case !s.forbids:
		step.Object.SetCreationTimestamp(metav1.NewTime(s.now))
		s.placeholders[name] = step.Object.(*corev1.Pod)
		s.made = append(s.made, s.placeholders[name])
	case step.IfRefused != nil:
		s.apply(*step.IfRefused)
	}
	return true
}

func (s *nodeWorld) run(period time.Duration) {
	for end := s.now.Add(period); s.now.Before(end); s.now = s.now.Add(time.Second) {
		s.pass()
		s.Sync()
	}
}

// change writes to a pod as its node or the scheduler would.
func (s *nodeWorld) change(name string, edit func(*corev1.Pod)) {
	changed := s.pod(name).DeepCopy()
	edit(changed)
	s.Put(changed)
}

func (s *nodeWorld) wantCondition(kind string, status metav1.ConditionStatus, reason string, words ...string) {
	s.t.Helper()
	got := s.condition(kind)
	if got.Status != status || got.Reason != reason || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(got.Message, word) }) {
		s.t.Fatalf("want %s %s, %s, with %q; got %v", kind, status, reason, words, s.workload.Status.Conditions)
	}
}

func (s *nodeWorld) wantKept(words ...string) {
	s.t.Helper()
	s.wantCondition(v1alpha1.ConditionReconciling, metav1.ConditionTrue, v1alpha1.ReasonUnschedulable, words...)
	if want := int(*s.workload.Spec.Replicas); len(s.up()) != want || len(s.Started) != s.started {
		s.t.Fatalf("%v serve, and %d containers were started", s.up(), len(s.Started))
	}
}

func (s *nodeWorld) wantDone(replaced bool) {
	s.t.Helper()
	s.wantCondition(v1alpha1.ConditionReady, metav1.ConditionTrue, v1alpha1.ReasonServing)
	if got := len(s.Started) > s.started; got != replaced || len(s.placeholders) > 0 {
		s.t.Fatalf("%d containers were started, and %d placeholders are left", len(s.Started), len(s.placeholders))
	}
}

func onlyMoves(node string) func(*corev1.Pod) string {
	return func(placeholder *corev1.Pod) string {
		if strings.HasSuffix(placeholder.Name, "move") {
			return node
		}
		return ""
	}
}

const (
	anotherPod = `{env: [{name: A, value: b}]}`
	largerPod  = `{memory: 3Gi, rollout: {inPlace: false}}`
	localReach = `{nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node]}]}]}`
)

func TestAPodIsKeptUntilANodeCanHoldItsSuccessor(t *testing.T) {
	for name, c := range map[string]struct{ spec, node, word string }{
		"too large":   {`{memory: 9Gi, rollout: {inPlace: false}}`, `{}`, "node node has 4Gi of memory where it needs 9217Mi"},
		"no room":     {largerPod, `{}`, "successor: 0/1 nodes are available: 1 Insufficient memory. It goes on"},
		"a selector":  {`{pod: {nodeSelector: {a: b}}}`, `{}`, "does not match"},
		"a placement": {`{placement: {site: far}}`, `{}`, "does not match"},
		"a cordon":    {anotherPod, `{unschedulable: true}`, "is cordoned"},
		"a taint":     {anotherPod, `{taints: [{key: k, value: v, effect: NoSchedule}]}`, "has the taint k=v:NoSchedule"},
		"a scheduler": {`{pod: {schedulerName: other}}`, `{}`, "0/1 nodes"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newNodeWorld(t)
			s.nodes[model.NodeName].Spec = *parse[corev1.NodeSpec](t, c.node)
			s.edit(c.spec)
			s.run(20 * time.Second)
			s.wantKept("w-2 is kept", c.word)
			if len(s.made) != 2 {
				t.Errorf("%d placeholders were made, want the two of one instance", len(s.made))
			}
			s.binds = onlyMoves("new")
			s.run(time.Minute)
			s.wantDone(true)
		})
	}
}

func TestASuccessorThatFitsInTheOldPodsPlaceNeedsNoPlaceholder(t *testing.T) {
	s := newNodeWorld(t, `{replicas: 1}`)
	s.nodes[model.NodeName].Spec.Taints = []corev1.Taint{{Key: "pool", Effect: corev1.TaintEffectNoSchedule}, {Key: "soft", Effect: corev1.TaintEffectPreferNoSchedule}}
	s.change("w-0", func(admitted *corev1.Pod) {
		admitted.Spec.Tolerations = []corev1.Toleration{{Key: "pool", Operator: corev1.TolerationOpExists}}
	})
	s.edit(anotherPod, `{memory: 512Mi, pod: {nodeSelector: {kubernetes.io/hostname: node}}}`)
	if s.run(30 * time.Second); len(s.made) > 0 {
		t.Errorf("%s was made", s.made[0].Name)
	}
	s.wantDone(true)
}

// stallResize has the node turn down a resize of w-0, which its model would carry out at once.
func (s *nodeWorld) stallResize(reason string) {
	s.edit(`{memory: 3Gi}`)
	for range 3 {
		s.pass()
	}
	s.change("w-0", func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions,
			corev1.PodCondition{Type: corev1.PodResizePending, Status: corev1.ConditionTrue, Reason: reason, ObservedGeneration: pod.Generation})
		pod.Status.ContainerStatuses[0].AllocatedResources = pod.Status.ContainerStatuses[0].Resources.Requests
	})
	s.now = s.now.Add(5 * time.Minute)
	for range 4 {
		s.pass()
	}
	s.wantKept("Insufficient memory")
}

func TestAResizeThatTheNodeTurnsDownCanBeTakenBack(t *testing.T) {
	for _, reason := range []string{corev1.PodReasonDeferred, corev1.PodReasonInfeasible} {
		s := newNodeWorld(t, `{replicas: 1}`)
		s.stallResize(reason)
		s.edit(`{memory: 1Gi}`)
		for range 3 {
			s.pass()
		}
		if pod := s.pod("w-0"); pod.Spec.Containers[0].Resources.Limits.Memory().String() != "1Gi" || !model.Serving(pod) {
			t.Fatalf("after %s, it does not serve at its old size: %s", reason, s.world)
		}
		s.change("w-0", func(pod *corev1.Pod) {
			pod.Status.Conditions = slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodResizePending })
		})
		s.run(10 * time.Second)
		s.wantDone(false)
	}
}

func TestAPodThatIsKeptForItsSizeStillHasItsCertificateRenewed(t *testing.T) {
	s := withNodes(worldWithCertificate(t, ``, `{replicas: 1}`))
	s.stallResize(corev1.PodReasonDeferred)
	uid, old := s.pod("w-0").UID, s.certificateOf("w-0")
	s.now = old.EvictAt()
	s.run(time.Minute)
	if s.pod("w-0").UID != uid || !s.certificateOf("w-0").ExpiresAt.After(old.ExpiresAt.Time) {
		t.Errorf("it was not renewed in place: %s", s.world)
	}
}

func TestPlaceholdersAskForTheGrowthHereAndForAllWhereTheVolumeIs(t *testing.T) {
	s := newNodeWorld(t, `{replicas: 1}`)
	s.reach = parse[corev1.NodeSelector](t, localReach)
	s.edit(largerPod)
	s.run(5 * time.Second)
	s.wantKept("claim data-w-0 needs a node with kubernetes.io/hostname in (node)")
	for i, want := range []struct{ memory, cpu, nodes string }{{"2Gi", "0", "metadata.name"}, {"3073Mi", "1001m", "kubernetes.io/hostname"}} {
		made := s.made[i]
		requests, nodes := made.Spec.Containers[0].Resources.Requests, made.Spec.Affinity.NodeAffinity.String()
		if requests.Memory().String() != want.memory || requests.Cpu().String() != want.cpu || !strings.Contains(nodes, want.nodes) {
			t.Errorf("%s asks for %s and %s on %s, want %v", made.Name, requests.Memory(), requests.Cpu(), nodes, want)
		}
		if len(made.Labels) != 1 || len(made.Spec.Volumes) != 1 || made.Spec.Volumes[0].ConfigMap == nil {
			t.Errorf("%s has the labels %v and the volumes %v", made.Name, made.Labels, made.Spec.Volumes)
		}
	}
}

func TestThePresentNodesDecideIfPlaceholdersAreRefused(t *testing.T) {
	s := newNodeWorld(t, `{replicas: 1}`)
	s.forbids, s.reach = true, parse[corev1.NodeSelector](t, localReach)
	s.addNode("large", "64Gi")
	s.edit(`{memory: 9Gi, rollout: {inPlace: false}}`)
	s.run(20 * time.Second)
	s.wantCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, v1alpha1.ReasonUnschedulable, "w-0 is kept", "refuses the placeholder")
	s.reach = nil
	s.run(20 * time.Second)
	s.wantDone(true)
}

func TestAnExpiredPodIsRenewedOnItsOwnRevisionIfTheNewOneFitsNowhere(t *testing.T) {
	s := newNodeWorld(t)
	s.edit(`{memory: 9Gi, rollout: {inPlace: false}}`)
	s.run(10 * time.Second)
	before := s.pod("w-0")
	s.nodes[model.NodeName].Spec.Unschedulable = true
	s.binds = func(placeholder *corev1.Pod) string {
		if placeholder.Name == "w-0-"+before.Labels[v1alpha1.LabelRevision]+"-move" {
			return "other"
		}
		return ""
	}
	s.change("w-0", func(pod *corev1.Pod) { pod.Annotations[expiry.Key("theirs")] = expiry.Format(s.now) })
	s.run(30 * time.Second)
	if after := s.pod("w-0"); after.UID == before.UID || after.Labels[v1alpha1.LabelRevision] != before.Labels[v1alpha1.LabelRevision] || len(s.up()) != 3 {
		t.Errorf("it was not renewed as it was: %s", s.world)
	}
}

// held returns once w-2 has a placeholder on another node, and a budget keeps it from leaving.
func held(t *testing.T) *nodeWorld {
	s := newNodeWorld(t, `{pod: {disruptionBudget: {minAvailable: 3}}}`)
	s.addNode("other", "4Gi")
	s.binds = onlyMoves("other")
	s.edit(largerPod)
	if s.run(5 * time.Second); len(s.placeholders) != 1 {
		t.Fatalf("there are %d placeholders: %s", len(s.placeholders), s.world)
	}
	s.binds = onlyMoves("")
	return s
}

func TestAPlaceholderOnANodeThatHasClosedProvesNothing(t *testing.T) {
	s := held(t)
	s.nodes["other"].Spec.Unschedulable = true
	s.edit(`{pod: {disruptionBudget: {minAvailable: 1}}}`)
	s.run(20 * time.Second)
	s.wantKept()
}

func TestAPlaceholderMakesWayForAnInstanceThatFindsNoNode(t *testing.T) {
	s := held(t)
	s.change("w-0", func(pod *corev1.Pod) {
		pod.CreationTimestamp, pod.Spec.NodeName, pod.Status = metav1.NewTime(s.now), "", corev1.PodStatus{Conditions: []corev1.PodCondition{noRoom}}
		pod.Labels[v1alpha1.LabelRevision] = s.see().Catalog.Current[""].Revision
	})
	for range 3 {
		s.pass()
	}
	if len(s.placeholders) > 0 {
		t.Errorf("%v are in its way", slices.Collect(maps.Keys(s.placeholders)))
	}
}

func TestAPlaceholderFromABackupIsDeleted(t *testing.T) {
	s := held(t)
	restored := s.made[len(s.made)-1]
	restored.OwnerReferences = nil
	if s.pass(); s.placeholders[restored.Name] == restored {
		t.Error("it is still there")
	}
}

func TestALostPodIsNotGivenUpAgainForASuccessorThatFitsNowhere(t *testing.T) {
	s := newNodeWorld(t)
	s.edit(`{memory: 9Gi, rollout: {inPlace: false}}`)
	s.run(20 * time.Second)
	s.evict("w-0")
	if s.run(2 * time.Minute); s.revisionOf("w-0") != s.revisionOf("w-1") || len(s.up()) != 3 {
		t.Errorf("w-0 has not stayed on its revision: %s", s.world)
	}
}
