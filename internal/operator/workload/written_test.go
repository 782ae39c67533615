package workload

import (
	"errors"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

func TestAPassWaitsUntilTheCacheShowsWhatTheLastOneLearned(t *testing.T) {
	pod := func(name, version string) corev1.Pod {
		return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: version}}
	}
	conflict := apierrors.NewConflict(corev1.Resource("pods"), "a", errors.New("it has changed"))
	// Each write returns pod a at version 5.
	for name, c := range map[string]struct {
		verb   plan.Verb
		err    error
		cached []corev1.Pod
		after  time.Duration
		shown  bool
	}{
		"a new pod that is missing":       {plan.Create, nil, []corev1.Pod{pod("b", "4")}, 0, false},
		"a new pod that stays missing":    {plan.Create, nil, nil, cacheTimeout, true},
		"a later change of another":       {plan.Create, nil, []corev1.Pod{pod("b", "6")}, 0, true},
		"a change that is missing":        {plan.Patch, nil, []corev1.Pod{pod("a", "4")}, 0, false},
		"a change that shows":             {plan.Patch, nil, []corev1.Pod{pod("a", "5")}, 0, true},
		"a changed pod that is gone":      {plan.Patch, nil, []corev1.Pod{pod("b", "4")}, 0, true},
		"a conflict with no cause yet":    {plan.Patch, conflict, []corev1.Pod{pod("a", "5"), pod("b", "9")}, 0, false},
		"a conflict whose cause shows":    {plan.Patch, conflict, []corev1.Pod{pod("a", "6")}, 0, true},
		"a write that failed another way": {plan.Patch, errors.New("no"), []corev1.Pod{pod("a", "4")}, 0, true},
	} {
		var log writeLog
		workload, now := &v1alpha1.Workload{}, time.Now()
		log.add(workload, c.verb, new(pod("a", "5")), c.err, now)
		if got := log.shownBy(&observe.Snapshot{Workload: workload, Pods: observe.Pointers(c.cached), Now: now.Add(c.after)}); got != c.shown {
			t.Errorf("%s: shown is %v", name, got)
		}
	}
}
