package rotate_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/rotate"
	f "github.com/podstead/podstead/test/framework/fixture"
)

func TestAContainerThatWaitsForItsSecretIsNotTakenToHaveItsToken(t *testing.T) {
	for spec, has := range map[string]bool{f.Password: true, f.Token: false} {
		s := f.State(t, spec, f.Given{f.Unscheduled("w-0"), f.Remove(f.Secret, "w-0.main.g")})
		pod := s.PodOf["w-0"]
		out, _ := rotate.RestoreSecrets(s, pod)
		written := record.VersionOf(out.Tasks[0].Steps[0].Object.(*corev1.Secret)).Written
		if got := written.Equal(&pod.Grants[0].Record.Has.Written); got != has {
			t.Errorf("with %s, that it counts as delivered is %t", spec, got)
		}
	}
}
