package admit

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// ContentWorks keeps content that is suspect from an instance that has something to lose.
type ContentWorks struct{}

// Check implements Gate.
func (ContentWorks) Check(s *observe.State, c diff.Change) Verdict {
	if c.Urgent {
		return allow()
	}
	pod := c.Instance.Pod
	for _, content := range c.Contents {
		keepsOld := func(g observe.GrantState) bool {
			return observe.ContentOf(g.Granted) == content && s.KeepsOldContent(pod, &g)
		}
		switch failed := s.Canary(content).Failed; {
		case content.Sidecar != "" && failed != nil && !s.Failing(pod, content.Sidecar):
			next := "correct " + content.Source.String()
			if failed.Pod.Template != pod.Template {
				next += ", or the revision that came with it"
			}
			return haltAt(failed, content.Sidecar, next)
		case content.Sidecar == "" && !pod.Healthy && slices.ContainsFunc(pod.Grants, keepsOld):
			return allowIf(false)
		}
	}
	return allow()
}

// SuccessorGetsContent keeps a pod that would be replaced only for content which its successor would not get. That one would be replaced in turn.
type SuccessorGetsContent struct{}

// Check implements Gate.
func (SuccessorGetsContent) Check(s *observe.State, c diff.Change) Verdict {
	if c.Kind != diff.Replace {
		return allow()
	}
	pod := c.Instance.Pod
	return allowIf(slices.ContainsFunc(c.Causes, func(cause string) bool {
		kept := func(g observe.GrantState) bool {
			return g.Cause() == cause && s.KeepsCopy(&g) && !s.GivesUpCopy(pod, &g)
		}
		return cause != c.WhyNoRestart && !slices.ContainsFunc(pod.Grants, kept)
	}))
}

// haltAt takes Ready away, since the other instances keep what is out of date until somebody acts.
func haltAt(failed *observe.InstanceState, sidecar, next string) Verdict {
	verdict := wait(v1alpha1.ReasonRotating, "sidecar restarts are halted, and the other instances keep what they have: in %s, %s; %s",
		failed.Name, diagnose.Container(failed.Pod.Container(sidecar)), next)
	verdict.Findings = append(verdict.Findings, plan.Finding{Severity: plan.Stale, Note: verdict.Findings[0].Note})
	return verdict
}
