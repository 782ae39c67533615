package workload

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

func TestADeletedWorkloadKeepsItsCommandsWhileTheirPodsAreLeft(t *testing.T) {
	v := scaledIn(t, 1)
	v.workload.DeletionTimestamp = &metav1.Time{}
	r, _ := newReconciler(v, v)
	copies := 0
	r.commands.Go = func(func()) { copies++ }
	start := func() {
		r.commands.Start(t.Context(), workloadName, &metav1.ObjectMeta{}, &plan.Command{CommandID: plan.CommandID{Process: plan.Process{Pod: "w-0"}}})
	}
	comesBack := func() bool {
		result, err := r.Reconcile(t.Context(), reconcile.Request{NamespacedName: workloadName})
		if err != nil {
			t.Fatal(err)
		}
		return result.RequeueAfter > 0
	}

	if start(); !comesBack() {
		t.Error("nothing would give the command up once its pod is gone")
	}
	if start(); copies != 1 {
		t.Errorf("%d copies run", copies)
	}
	pods := v.pods
	if v.pods = nil; comesBack() || len(r.commands.Runs(workloadName, observe.Pointers(pods))) > 0 {
		t.Error("the command outlasts its pod")
	}
}
