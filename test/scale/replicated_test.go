package scale

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	etcd "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

var replicated = flag.Int("replicated", 200, "how many Workloads ReplicatedAtRest makes")

const (
	replicatedNamespace = "replicated"
	instancesEach       = 3
	// restTime is a multiple of the period of every probe.
	restTime = 30 * time.Second
	// settleTime outlasts the ten seconds for which a new leader's followers are asked more often.
	settleTime = 12 * time.Second
	// stagger spreads the probes over their periods, as among Workloads that were made at different times.
	stagger = 150 * time.Millisecond
)

// The same Workloads rest three times: without replication, with HTTP probes and with exec probes.
func BenchmarkReplicatedAtRest(b *testing.B) {
	f := newFixture(b)
	leaders := sets.New[string]()
	for i := range *replicated {
		leaders.Insert(fmt.Sprintf("db%d-%d", i, i%instancesEach))
	}
	f.deploy(replicatedNamespace, *replicated, instancesEach)
	in := f.playInstances(replicatedNamespace, leaders)
	// What is left to wait for is no large job.
	cluster.Timeout = 2 * time.Minute

	b.Run("unreplicated", func(b *testing.B) { f.within(b).rest(in) })
	for _, via := range []route{byHTTP, byExec} {
		b.Run(string(via), func(b *testing.B) {
			f := f.within(b)
			f.replicate(via)
			f.Eventually(b, "each instance to have its role", func(ctx context.Context) error { return f.checkRoles(ctx, leaders) })
			if asked := len(f.rest(in)[via]); asked != *replicated*instancesEach {
				b.Errorf("%d of %d instances were probed", asked, *replicated*instancesEach)
			}
			f.check(f.checkRoles(b.Context(), leaders))
		})
	}
}

// within returns the fixture for a sub-benchmark.
func (f fixture) within(b *testing.B) *fixture {
	f.b = b
	return &f
}

func (f *fixture) replicate(via route) {
	probe := func(question string) *v1alpha1.RoleProbe {
		if via == byExec {
			return &v1alpha1.RoleProbe{Exec: &v1alpha1.ExecProbe{Command: v1alpha1.Command{question}}}
		}
		return &v1alpha1.RoleProbe{HTTPGet: &v1alpha1.HTTPProbe{Path: question, Port: intstr.FromInt32(probePort)}}
	}
	replication, err := json.Marshal(v1alpha1.Replication{Leader: probe(askLeader), CaughtUp: probe(askCaughtUp), Switchover: v1alpha1.Command{"/switchover", "$(CANDIDATE)"}})
	f.check(err)
	patch := client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, `[{"op": "add", "path": "/spec/replication", "value": %s}]`, replication))
	for i := range *replicated {
		f.check(f.Client.Patch(f.b.Context(), &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Namespace: replicatedNamespace, Name: fmt.Sprint("db", i)}}, patch))
		time.Sleep(stagger)
	}
}

// checkRoles requires that statuses and labels name these leaders, and that all others follow and are caught up.
func (f *fixture) checkRoles(ctx context.Context, leaders sets.Set[string]) error {
	var workloads v1alpha1.WorkloadList
	if err := f.Client.List(ctx, &workloads, client.InNamespace(replicatedNamespace)); err != nil {
		return err
	}
	for _, w := range workloads.Items {
		healthy := meta.IsStatusConditionTrue(w.Status.Conditions, v1alpha1.ConditionReady) && !meta.IsStatusConditionTrue(w.Status.Conditions, v1alpha1.ConditionDegraded)
		if !healthy || w.Status.ObservedGeneration != w.Generation || !leaders.Has(w.Status.Leader) {
			return fmt.Errorf("at generation %d, %s has the leader %q and the conditions %v", w.Generation, w.Name, w.Status.Leader, w.Status.Conditions)
		}
	}
	var pods corev1.PodList
	if err := f.Client.List(ctx, &pods, client.InNamespace(replicatedNamespace)); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		role := v1alpha1.Role(pod.Labels[v1alpha1.LabelRole])
		right := role == v1alpha1.RoleFollower && pod.Labels[v1alpha1.LabelCaughtUp] == "true"
		if leaders.Has(pod.Name) {
			right = role == v1alpha1.RoleLeader
		}
		if !right {
			return fmt.Errorf("%s has the labels %v", pod.Name, pod.Labels)
		}
	}
	return nil
}

// rest reports what leaving the Workloads alone costs, fails on any write, and returns the probes that were answered.
func (f *fixture) rest(in *instances) map[route]map[string]int {
	self, err := procfs.Self()
	f.check(err)
	apiServer, store := f.processNamed("kube-apiserver"), f.processNamed("etcd")
	// Each is reported as its growth in a second.
	meters := []struct {
		unit string
		read func() float64
	}{
		{"operator-cores", f.cpu},
		{"apiserver-cores", func() float64 { return f.cpuOf(apiServer) }},
		{"etcd-cores", func() float64 { return f.cpuOf(store) }},
		{"stand-in-cores", func() float64 { return f.cpuOf(self) }},
		{"reconciles/s", f.reconciles},
	}
	time.Sleep(settleTime)

	changed, writes := f.trackChanges(), f.writes()
	before := make([]float64, len(meters))
	for i, meter := range meters {
		before[i] = meter.read()
	}
	in.takeCounts()
	began := time.Now()
	time.Sleep(restTime)
	counts, seconds := in.takeCounts(), time.Since(began).Seconds()

	var figures []string
	report := func(value float64, unit string) {
		f.b.ReportMetric(value, unit)
		figures = append(figures, fmt.Sprintf("%.3f %s", value, unit))
	}
	// A benchmark that fails prints no metrics, and they tell whether the machine was saturated.
	f.b.Cleanup(func() {
		if f.b.Failed() {
			f.b.Log(strings.Join(figures, ", "))
		}
	})
	f.b.ReportMetric(0, "ns/op")
	for i, meter := range meters {
		report((meter.read()-before[i])/seconds, meter.unit)
	}
	probes := 0
	for _, byPod := range counts {
		for _, count := range byPod {
			probes += count
		}
	}
	report(float64(probes)/seconds, "probes/s")
	writes = f.writes() - writes
	if report(writes, "writes"); writes > 0 {
		f.b.Errorf("with nothing to do, the operator has written %v times", writes)
	}
	if keys := changed(); len(keys) > 0 {
		f.b.Errorf("%d objects have changed, among them %v", len(keys), keys[:min(len(keys), 5)])
	}
	return counts
}

// trackChanges returns a function that lists the objects, of any kind, whose resource version is newer than this call.
func (f *fixture) trackChanges() func() []string {
	store := f.store()
	start, err := store.Get(f.b.Context(), "/registry/", etcd.WithCountOnly())
	f.check(err)
	return func() (keys []string) {
		changed, err := store.Get(f.b.Context(), "/registry/", etcd.WithPrefix(), etcd.WithKeysOnly(), etcd.WithMinModRev(start.Header.Revision+1))
		f.check(err)
		for _, entry := range changed.Kvs {
			// The API server renews two leases of its own.
			if key := string(entry.Key); !strings.HasPrefix(key, "/registry/masterleases/") && !strings.HasPrefix(key, "/registry/leases/kube-system/apiserver-") {
				keys = append(keys, key)
			}
		}
		return keys
	}
}

func (f *fixture) reconciles() float64 {
	metrics, err := f.scrape(f.b.Context())
	f.check(err)
	return metrics.sum("controller_runtime_reconcile_total", `"workload"`)
}

// processNamed sees only the private host's processes.
func (f *fixture) processNamed(name string) (found procfs.Proc) {
	all, err := procfs.AllProcs()
	f.check(err)
	for _, process := range all {
		if command, err := process.Comm(); err == nil && command == name {
			return process
		}
	}
	f.b.Fatalf("no process is named %s", name)
	return found
}
