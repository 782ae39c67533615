package simulation

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/expiry"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/operator/workload"
	annotation "github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/test/framework/model"
)

// controllers are the operator's others. They share its cache, its failed requests and its crashes, and their passes take turns with its own.
type controllers struct {
	o           *operator
	reconcilers map[actor]reconcile.Reconciler
	// queue is in order of time.
	queue    []queued
	failures map[request]int
}

type request struct {
	of actor
	reconcile.Request
}

type queued struct {
	request
	at time.Time
}

func (c *controllers) start(cluster workload.Cluster) {
	evictor, annotator := expiry.New(expiry.Cluster{
		Client: cluster.Client, Live: cluster.Live, Names: cluster.Names,
		Evict:  func(ctx context.Context, pod metav1.Object) error { return cluster.Pods.Evict(ctx, pod, false) },
		Events: cluster.Events, Clock: cluster.Clock, Counters: &metrics.Counters{}, Namespace: cluster.Namespace,
	})
	classes := secretclass.New(cluster.Client, cluster.Live, cluster.Names, cluster.Namespace, cluster.Clock)
	c.reconcilers, c.failures = map[actor]reconcile.Reconciler{byEvictor: evictor, byAnnotator: annotator, byClasses: classes}, map[request]int{}
	for _, object := range slices.Concat(c.o.cache.objects["Pod"], c.o.cache.objects["SecretClass"]) {
		c.notice(object)
	}
}

// notice wakes those that a manager's watches would, and at times more.
func (c *controllers) notice(changed model.Object) {
	wake := func(of actor, object model.Object) {
		c.add(request{of, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object)}}, c.o.w.upTo(maxWakeDelay))
	}
	switch changed := changed.(type) {
	case *corev1.Pod:
		if valid, _ := annotation.Annotations(changed.Annotations); len(valid) > 0 {
			wake(byEvictor, changed)
		}
		if expiry.RestartsOnChange(changed) {
			wake(byAnnotator, changed)
		}
	case *v1alpha1.SecretClass:
		wake(byClasses, changed)
	case *corev1.Secret, *corev1.ConfigMap, *corev1.Namespace:
		for _, pod := range c.o.cache.objects["Pod"] {
			if expiry.RestartsOnChange(pod) {
				wake(byAnnotator, pod)
			}
		}
		if changed.GetNamespace() != namespace || changed.GetLabels()[secretclass.LabelBundleOf] != "" {
			for _, class := range c.o.cache.objects["SecretClass"] {
				wake(byClasses, class)
			}
		}
	}
}

// add keeps the earlier of two requests for the same thing.
func (c *controllers) add(asked request, after time.Duration) {
	at := c.o.w.now.Add(after)
	if c.o.crashed || slices.ContainsFunc(c.queue, func(q queued) bool { return q.request == asked && !q.at.After(at) }) {
		return
	}
	c.queue = append(slices.DeleteFunc(c.queue, func(q queued) bool { return q.request == asked }), queued{asked, at})
	slices.SortStableFunc(c.queue, func(a, b queued) int { return a.at.Compare(b.at) })
}

// reconcile makes the pass that is first in the queue, unless a crash has emptied that.
func (c *controllers) reconcile() {
	if len(c.queue) == 0 {
		return
	}
	next, w := c.queue[0].request, c.o.w
	c.queue, c.o.began = c.queue[1:], w.now
	w.as(next.of, func() {
		result, err := c.reconcilers[next.of].Reconcile(unlogged, next.Request)
		if err != nil {
			c.add(next, backoff(c.failures[next]))
			c.failures[next]++
		} else if delete(c.failures, next); result.RequeueAfter > 0 {
			c.add(next, result.RequeueAfter)
		}
	})
}
