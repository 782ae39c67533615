package advance

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// CreatePod makes an instance's claims, its Secrets and its pod.
func CreatePod(s *observe.State, op *Operation) (plan.Output, bool) {
	if op.Kind != diff.Create {
		return skip()
	}
	of := op.Instance
	create := createPod(s, of, op.Target)
	pod := create.Object.(*corev1.Pod)
	if s.Renewal(of.Name) != nil {
		record.StartRenewal(pod, s.Now)
	}
	task := rotate.Provision(s, of, pod)
	if previous := s.PreviousTemplate(of.Name); previous != nil && previous != op.Target {
		// The cache may not show yet why it should return to the revision that it had.
		task.NeedsFreshRead = true
	}
	if current := s.Catalog.Current[of.Template]; op.Target != current && !of.Partitioned && !s.Policy.Paused && !s.SpecInvalid() && mayCureRefusal(s, current) {
		// Its claims and Secrets follow the pod.
		create.IfRefused = new(createPod(s, of, current))
		create.Warning = plan.Notef(v1alpha1.ReasonRefused, "%s cannot return to the revision that it had", of.Name)
	}
	task.Steps, task.Starts = slices.Concat(missingClaims(s, op), task.Steps, []plan.Step{create}), true
	return only(&task)
}

// mayCureRefusal is false of a first refusal, which may pass, and of a revision that has yet to work where it runs.
func mayCureRefusal(s *observe.State, current *render.Template) bool {
	stalled := meta.FindStatusCondition(s.Workload.Status.Conditions, v1alpha1.ConditionStalled)
	return stalled != nil && stalled.Reason == v1alpha1.ReasonRefused &&
		!slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return each.Pod.Live() && each.Pod.Template == current })
}

func createPod(s *observe.State, of *observe.InstanceState, template *render.Template) plan.Step {
	pod := render.Pod(s.Workload, template, of.As(template))
	if len(s.Replication.Join) > 0 {
		var members []string
		for _, m := range s.Workload.Status.Members {
			if s.IsFullMember(m.Name) || m.Phase == v1alpha1.MemberAdded {
				members = append(members, m.Name)
			}
		}
		render.SetMembers(pod, members, s.Member(of.Name).Phase == v1alpha1.MemberFounding)
	}
	if slices.ContainsFunc(pod.Spec.Volumes, render.ProjectsCertificate) {
		services := render.ServicesOf(render.PodCertificateHosts(s.Workload, pod.Spec.Subdomain, of.Instance))
		record.Edit(pod, func(r *record.Pod) { r.Certified = services })
	}
	return plan.Step{Verb: plan.Create, Object: pod, DefaultFSGroup: template.HasDefaultFSGroup()}
}

func missingClaims(s *observe.State, op *Operation) (steps []plan.Step) {
	for _, volume := range op.Target.Volumes {
		if _, exists := s.Claim(op.Instance.Name, volume.Name); !exists {
			steps = append(steps, plan.Step{Verb: plan.Create, Object: replication.NewClaim(s, volume, op.Instance.As(op.Target))})
		}
	}
	return steps
}

// RestoreDependencies makes any claim or Secret that a pod lacks.
func RestoreDependencies(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if !op.wanted() || pod.Template == nil {
		return skip()
	}
	var out plan.Output
	if pod.Spec.NodeName == "" && !s.AwaitsRestoreJobs() {
		out = restoreClaims(s, op.Instance)
	}
	secrets, update := rotate.RestoreSecrets(s, pod)
	out.Append(secrets)
	out.Add(update)
	return out, update == nil
}

func restoreClaims(s *observe.State, of *observe.InstanceState) (out plan.Output) {
	for _, volume := range of.Pod.Template.Volumes {
		if _, exists := s.Claim(of.Name, volume.Name); exists {
			continue
		}
		if wanted, kept := of.Target.Volume(volume.Name); kept {
			volume = wanted
		}
		if s.Restore.UnderWay {
			out.Findings = append(out.Findings, admit.AwaitsRestore(of.Name))
		} else if finding := replication.StartOn(s, of); finding != nil {
			out.Findings = append(out.Findings, *finding)
		} else {
			out.Do(plan.Step{Verb: plan.Create, Object: replication.NewClaim(s, volume, of.Pod.Instance)})
		}
	}
	return out
}

// Adopt makes the Workload the controller of a pod that has its label and none.
func Adopt(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if pod.Owned || pod.DeletionTimestamp != nil {
		return skip()
	}
	adopted := pod.DeepCopy()
	if s.Adopt(adopted); pod.RestoringIn != "" {
		record.Edit(adopted, func(r *record.Pod) { r.Restored = true })
	}
	return only(&plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: pod.Pod, Object: adopted}}, NeedsFreshRead: true, Event: plan.Notef("Adopted", "Adopted %s", pod.Name)})
}
