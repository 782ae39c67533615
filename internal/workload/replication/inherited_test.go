package replication_test

import (
	"testing"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/replication"
	f "github.com/podstead/podstead/test/framework/fixture"
)

func TestOnlyAnEarlierWorkloadsPodLosesItsRole(t *testing.T) {
	s := f.State(t, f.Replicated, f.Given{f.Leads("w-1"), f.Patch(f.Pod, "w-1", `metadata: {ownerReferences: [{uid: earlier}]}`)})
	tasks := replication.InheritedRoles(s).Tasks
	if len(tasks) != 1 || tasks[0].Steps[0].Object.GetName() != "w-1" || tasks[0].Steps[0].Object.GetLabels()[v1alpha1.LabelRole] != "" {
		t.Errorf("the tasks are %v", tasks)
	}
}
