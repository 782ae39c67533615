package admit

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Restore keeps a pod from starting on an empty or half-filled claim, while a backup tool brings objects back.
type Restore struct{}

// Check implements Gate.
func (Restore) Check(s *observe.State, c diff.Change) Verdict {
	pod, restore := c.Instance.Pod, s.Restore
	switch {
	case restore.UnderWay && c.Kind == diff.Create && (restore.OfWorkload || lacksClaim(s, c)),
		restore.UnderWay && c.Kind == diff.Replace && (restore.OfWorkload || pod.Template == nil):
		return Verdict{Outcome: Wait, Findings: []plan.Finding{AwaitsRestore(c.Instance.Name)}}
	case restore.UnderWay && c.Kind == diff.Remove:
		return allowIf(false)
	case c.Kind != diff.Create && c.Kind != diff.Patch && pod.RestoringIn != "":
		return wait(v1alpha1.ReasonStarting, "%s is left alone until its init container %s has finished, as that may be restoring its data; to give that up, delete the pod", pod.Name, pod.RestoringIn)
	}
	return allow()
}

func lacksClaim(s *observe.State, c diff.Change) bool {
	return slices.ContainsFunc(c.Target.Volumes, func(volume v1alpha1.Volume) bool {
		_, exists := s.Claim(c.Instance.Name, volume.Name)
		return !exists
	})
}

// AwaitsRestore says why an instance gets no new pod or claim yet.
func AwaitsRestore(name string) plan.Finding {
	return plan.Findingf(plan.Waiting, v1alpha1.ReasonStarting, "%s waits until no object has come from the backup for a minute, as its pod or claims may be among the rest", name)
}
