package charts_test

import (
	"testing"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestAQuantityMayBeAFraction(t *testing.T) {
	t.Parallel()
	rendered := render(t, "workloads: [{name: a, spec: {image: a, memory: 1e9, cpu: 0.5}}]")
	if spec := typed[v1alpha1.Workload](t, rendered, "Workload/a").Spec; spec.CPU.String() != "500m" || spec.Memory.String() != "1G" {
		t.Errorf("got %s of cpu and %s of memory", &spec.CPU, &spec.Memory)
	}
	expectRefusal(t, "workloads: [{name: a, spec: {image: a, memory: 1e9, cpu: true}}]", "/spec/cpu")
}
