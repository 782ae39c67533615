package operator

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func awaitEvent(t *testing.T, ns *cluster.Namespace, reason, note string) {
	t.Helper()
	ns.Eventually(fmt.Sprintf("the event %s: %s", reason, note), func(ctx context.Context) error {
		var events eventsv1.EventList
		if err := ns.Client().List(ctx, &events); err != nil {
			return err
		}
		if !slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool { return e.Reason == reason && strings.HasPrefix(e.Note, note) }) {
			return fmt.Errorf("it is not among the %d", len(events.Items))
		}
		return nil
	})
}

func TestRotationsAreCountedByKindAndResult(t *testing.T) {
	t.Parallel()
	for rotation, c := range map[string]struct{ counted, reason, note string }{
		`tolerates: reload`:                     {"reload,result=success", "Rotated", "Rotated grant g of main in w-0"},
		`tolerates: restart`:                    {"restart,result=success", "Restarting", "Restarting main in w-0: grant g of main changed"},
		`tolerates: replace`:                    {"replace,result=success", "Replacing", "Evicted w-0: grant g of main changed"},
		`tolerates: reload, command: ["false"]`: {"reload,result=failure", "RotationFailing", "In w-0, rotation.command of grant g of main: failed with exit code 1"},
	} {
		t.Run(c.counted, func(t *testing.T) {
			t.Parallel()
			ns := standalone(t).Namespace(t)
			const secret = `{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: %s}}`
			ns.Apply(secret, "first")
			applyWorkload(t, ns, `grants: [{name: g, secret: s, mountPath: /g, rotation: {`+rotation+`}}]`)
			ns.AwaitWorkload("w")
			want := samples{}
			for _, each := range []string{"reload,result=success", "reload,result=failure", "restart,result=success", "restart,result=failure", "replace,result=success"} {
				want["rotations_total{kind="+each+",workload=w}"] = 0
			}
			awaitSamples(t, ns, "rotations", want)

			ns.Apply(secret, "second")
			awaitEvent(t, ns, c.reason, c.note)
			want["rotations_total{kind="+c.counted+",workload=w}"] = 1
			awaitSamples(t, ns, "rotations", want)

			ns.Delete("w", &v1alpha1.Workload{})
			awaitSamples(t, ns, "", samples{})
		})
	}
}

func TestABlockedEvictionCountsOnceAndTheRolloutShows(t *testing.T) {
	t.Parallel()
	ns := standalone(t).Namespace(t)
	state := func(ready, updated, waiting, blocked float64) samples {
		return samples{
			"workload_condition{condition=Ready,workload=w}":       ready,
			"workload_condition{condition=Reconciling,workload=w}": 1 - ready,
			"workload_condition{condition=Stalled,workload=w}":     0,
			"workload_condition{condition=Degraded,workload=w}":    0,
			"workload_instances{state=wanted,workload=w}":          1,
			"workload_instances{state=ready,workload=w}":           1,
			"workload_instances{state=updated,workload=w}":         updated,
			"evictions_waiting{workload=w}":                        waiting,
			"evictions_blocked_total{workload=w}":                  blocked,
		}
	}
	const spec = `env: [{name: V, value: %s}], rollout: {progressDeadlineSeconds: %d}, pod: {disruptionBudget: {minAvailable: %d}}`
	applyWorkload(t, ns, fmt.Sprintf(spec, "first", 600, 1))
	awaitSamples(t, ns, "", state(1, 1, 0, 0))
	awaitEvent(t, ns, "Created", "Created w-0")

	// Each edit brings further passes, in which the budget refuses again.
	for deadline := 600; deadline < 603; deadline++ {
		applyWorkload(t, ns, fmt.Sprintf(spec, "second", deadline, 1))
		awaitKstatus(t, ns, "Workload", "w", "InProgress", "w-0")
		awaitSamples(t, ns, "", state(0, 0, 1, 1))
	}
	applyWorkload(t, ns, `env: [{name: V, value: second}]`)
	awaitSamples(t, ns, "", state(1, 1, 0, 1))
	awaitEvent(t, ns, "Replacing", "Evicted w-0: env[0].value changed")
}

func TestAPlainPodsBlockedEvictionCountsForItsNamespace(t *testing.T) {
	t.Parallel()
	ns := standalone(t).Namespace(t)
	const (
		pod    = `{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: b}, annotations: {%s}}, spec: {containers: [{name: main, image: %s, command: %s}]}}`
		budget = `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: %d, selector: {matchLabels: {a: b}}}}`
	)
	ns.Apply(budget, 1)
	ns.Apply(pod, "", ns.Cluster.Busybox(t, "1"), cluster.Idle)
	ns.AwaitPod("p", cluster.Ready)
	ns.Apply(pod, `podstead.dev/expires-at.a: "2020-01-01T00:00:00Z"`, ns.Cluster.Busybox(t, "1"), cluster.Idle)
	awaitSamples(t, ns, "", samples{"evictions_waiting{workload=}": 1, "evictions_blocked_total{workload=}": 1})

	ns.Apply(budget, 0)
	awaitEvent(t, ns, "Expired", "Evicted, as its expiry annotation podstead.dev/expires-at.a passed at 2020-01-01T00:00:00Z")
	awaitSamples(t, ns, "", samples{"evictions_waiting{workload=}": 0, "evictions_blocked_total{workload=}": 1})
}

func TestAGrantsExpiryIsThatOfItsCertificate(t *testing.T) {
	t.Parallel()
	ns := standalone(t).Namespace(t)
	applyClass(ns, `autoGenerate: true`)
	applyWorkload(t, ns, `grants: [{name: tls, secretClass: `+ns.Name+`, mountPath: /tls}]`)
	ns.AwaitWorkload("w")
	chain, err := certutil.ParseCertsPEM([]byte(ns.Exec("w-0", "main", "cat", "/tls/tls.crt")))
	check(t, err)
	awaitSamples(t, ns, "grant", samples{"grant_expiry_timestamp_seconds{container=main,grant=tls,workload=w}": float64(chain[0].NotAfter.Unix())})
}

// The histogram has no labels, so this test runs alone.
func TestAPodsStartIsTimedOnce(t *testing.T) {
	ns := standalone(t).Namespace(t)
	const count, sum = "pod_start_duration_seconds_count", "pod_start_duration_seconds_sum"
	before, err := scrape(t.Context(), metricsPort, "")
	check(t, err)
	began := time.Now()
	awaitStarts := func(want float64) {
		ns.Eventually(fmt.Sprint(want, " starts"), func(ctx context.Context) error {
			now, err := scrape(ctx, metricsPort, "")
			starts, took := now[count]-before[count], now[sum]-before[sum]
			if err == nil && (starts != want || took <= 0 || took > time.Since(began).Seconds()) {
				return fmt.Errorf("%v took %v s", starts, took)
			}
			return err
		})
	}
	applyWorkload(t, ns, ``)
	ns.AwaitWorkload("w")
	awaitStarts(1)

	// A pod that becomes ready again has not started again. Its successor has.
	ns.Cluster.Run(t, cluster.Binary(t), "restart", "w", "--namespace", ns.Name)
	ns.AwaitWorkload("w")
	awaitEvent(t, ns, "Restarting", "Restarting main in w-0: a restart was asked for")
	awaitStarts(1)
	ns.Delete("w-0", &corev1.Pod{})
	ns.AwaitPod("w-0", cluster.Ready)
	awaitStarts(2)
}
