// Package metrics tells Prometheus about Workloads. Series are made from the cache at each scrape,
// so none outlives its Workload, and none is labelled with a pod.
package metrics

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
)

const scrapeTimeout = 5 * time.Second

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"namespace", "workload"}, labels...), nil)
}

var (
	conditionHolds   = describe("podstead_workload_condition", "1 if the condition is true, and otherwise 0.", "condition")
	instances        = describe("podstead_workload_instances", "How many instances are wanted, ready, and at the current revision.", "state")
	grantExpiry      = describe("podstead_grant_expiry_timestamp_seconds", "When the content of a grant expires, in the instance where that is soonest.", "container", "grant")
	rotationsTotal   = describe("podstead_rotations_total", "Rotations of one grant in one instance.", "kind", "result")
	evictionsBlocked = describe("podstead_evictions_blocked_total", "Evictions that a disruption budget put off. Retries do not count.")
	evictionsWaiting = describe("podstead_evictions_waiting", "Pods whose eviction a disruption budget put off, and that are still to be evicted.")
)

var conditions = []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled, v1alpha1.ConditionDegraded}

// Register has a manager serve the metrics while it leads: two replicas would count each Workload twice.
// namespaces must know their metadata.
func Register(mgr manager.Manager, namespaces client.Reader) (*Counters, error) {
	counters := &Counters{}
	return counters, mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		pods, err := mgr.GetCache().GetInformer(ctx, &corev1.Pod{})
		if err != nil {
			return err
		}
		starts := newStartTimer(clock.RealClock{})
		_, err = pods.AddEventHandler(starts)
		return errors.Join(err, metrics.Registry.Register(starts.durations), metrics.Registry.Register(collector{mgr.GetClient(), namespaces, counters}))
	}))
}

type collector struct {
	workloads, namespaces client.Reader
	counters              *Counters
}

func (collector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, each := range []*prometheus.Desc{
		conditionHolds, instances, grantExpiry, rotationsTotal, evictionsBlocked, evictionsWaiting, leaders, commandFailing,
		lastBackup, lastVerified, backupFailed, backupOverdue,
	} {
		descriptions <- each
	}
}

func (c collector) Collect(samples chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	var workloads v1alpha1.WorkloadList
	if err := c.workloads.List(ctx, &workloads, client.UnsafeDisableDeepCopy); err != nil {
		samples <- prometheus.NewInvalidMetric(conditionHolds, err)
		return
	}
	for i := range workloads.Items {
		workload := &workloads.Items[i]
		out, counted := series{samples, Of(workload)}, c.counters.read(Of(workload))
		out.status(workload)
		out.replication(workload)
		out.backup(workload)
		out.evictions(counted)
		// Zeros let increase() see the first of each.
		if len(workload.Status.Grants) > 0 || len(counted.rotations) > 0 {
			out.rotations(counted)
		}
	}
	for _, subject := range c.counters.plainPods() {
		namespace := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}}
		if apierrors.IsNotFound(c.namespaces.Get(ctx, client.ObjectKey{Name: subject.Namespace}, namespace)) {
			c.counters.Forget(subject.NamespacedName)
		} else {
			series{samples, subject}.evictions(c.counters.read(subject))
		}
	}
}

// series are those of one subject.
type series struct {
	samples chan<- prometheus.Metric
	subject Subject
}

func (s series) add(metric *prometheus.Desc, kind prometheus.ValueType, value int64, labels ...string) {
	s.samples <- prometheus.MustNewConstMetric(metric, kind, float64(value), append([]string{s.subject.Namespace, s.subject.Name}, labels...)...)
}

func (s series) status(workload *v1alpha1.Workload) {
	status := &workload.Status
	for _, condition := range conditions {
		s.add(conditionHolds, prometheus.GaugeValue, oneIf(meta.IsStatusConditionTrue(status.Conditions, condition)), condition)
	}
	s.add(instances, prometheus.GaugeValue, int64(ptr.Deref(workload.Spec.Replicas, 1)), "wanted")
	s.add(instances, prometheus.GaugeValue, int64(status.ReadyReplicas), "ready")
	s.add(instances, prometheus.GaugeValue, int64(status.UpdatedReplicas), "updated")
	for _, grant := range status.Grants {
		if grant.ExpiresAt != nil {
			s.add(grantExpiry, prometheus.GaugeValue, grant.ExpiresAt.Unix(), grant.Container, grant.Name)
		}
	}
}

func (s series) evictions(counted counts) {
	s.add(evictionsBlocked, prometheus.CounterValue, counted.blocked)
	s.add(evictionsWaiting, prometheus.GaugeValue, int64(len(counted.waiting)))
}

func (s series) rotations(counted counts) {
	for _, kind := range []v1alpha1.Tolerance{v1alpha1.ToleratesReload, v1alpha1.ToleratesRestart, v1alpha1.ToleratesReplace} {
		s.add(rotationsTotal, prometheus.CounterValue, counted.rotations[plan.RotationResult{Kind: kind}], string(kind), "success")
		// An eviction is put off, but never fails.
		if kind != v1alpha1.ToleratesReplace {
			s.add(rotationsTotal, prometheus.CounterValue, counted.rotations[plan.RotationResult{Kind: kind, Failed: true}], string(kind), "failure")
		}
	}
}
