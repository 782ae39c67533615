// Package drift finds the live containers that no Workload declares. It does no I/O.
package drift

import (
	"cmp"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/workload/render"
)

// The codes of drift's findings.
const (
	CodeUndeclared check.Code = "W_UNDECLARED_CONTAINER"
	CodeStaleEntry check.Code = "W_STALE_LEDGER_ENTRY"
	CodeAccepted   check.Code = "I_ACCEPTED_CONTAINER"
)

// Live is what runs in one namespace or, if that is empty, in all.
type Live struct {
	Namespace string
	Pods      []corev1.Pod
	Workloads []v1alpha1.Workload
	Jobs      []batchv1.Job
}

type container struct {
	pod         *corev1.Pod
	name, image string
	// workload controls the pod or its Job, or is nil.
	workload *v1alpha1.Workload
}

// Find reports each undeclared container, and each entry that accepts none.
func Find(live Live, ledger Ledger) []check.Finding {
	findings, used := []check.Finding{}, make([]bool, len(ledger.Accepted))
	for _, found := range undeclared(live) {
		finding := check.Finding{Code: CodeUndeclared, Message: found.String() + "; " + found.advice()}
		for i, entry := range slices.Backward(ledger.Accepted) {
			if entry.accepts(found) {
				used[i] = true
				finding = check.Finding{Code: CodeAccepted, Message: found.String() + " is accepted: " + entry.Reason, File: ledger.file, Line: entry.line}
			}
		}
		if found.workload != nil {
			finding.Workload = found.workload.Name
		}
		findings = append(findings, finding)
	}
	for i, entry := range ledger.Accepted {
		// An entry can be judged only if all that it could match was looked at.
		if !used[i] && (live.Namespace == "" || entry.Namespace == "" || entry.Namespace == live.Namespace) {
			findings = append(findings, stale(entry, ledger.file, live.Namespace))
		}
	}
	for i := range findings {
		findings[i].Severity = findings[i].Code.Severity()
	}
	return findings
}

func stale(entry Entry, file, namespace string) check.Finding {
	message := fmt.Sprintf("the entry %q matches no undeclared container; remove it", entry.Reason)
	if namespace != "" && entry.Namespace == "" {
		message += ", or give it a namespace if it is not meant for " + namespace
	}
	return check.Finding{Code: CodeStaleEntry, Message: message, File: file, Line: entry.line}
}

func (c container) String() string {
	return fmt.Sprintf("container %s (%s) of pod %s/%s", c.name, c.image, c.pod.Namespace, c.pod.Name)
}

func (c container) advice() string {
	switch owner := metav1.GetControllerOf(c.pod); {
	case c.workload != nil:
		return "its Workload does not declare it: add it there, or to the ledger"
	case owner != nil:
		return fmt.Sprintf("it belongs to %s %s: move that to a Workload, or add it to the ledger", owner.Kind, owner.Name)
	default:
		return "nothing controls it: delete it, or add it to the ledger"
	}
}

// undeclared goes by a pod's controller, since anyone can copy a label.
func undeclared(live Live) (found []container) {
	workloads := map[types.UID]*v1alpha1.Workload{}
	for i := range live.Workloads {
		workloads[live.Workloads[i].UID] = &live.Workloads[i]
	}
	workloadOfJob := map[types.UID]*v1alpha1.Workload{}
	for i := range live.Jobs {
		if owner := metav1.GetControllerOf(&live.Jobs[i]); owner != nil {
			workloadOfJob[live.Jobs[i].UID] = workloads[owner.UID]
		}
	}
	for i := range live.Pods {
		pod := &live.Pods[i]
		if render.Ended(pod) {
			continue
		}
		var workload *v1alpha1.Workload
		declared := declares
		if owner := metav1.GetControllerOf(pod); owner != nil {
			if workload = workloads[owner.UID]; workload == nil {
				workload, declared = workloadOfJob[owner.UID], declaresForJobs
			}
		}
		for _, each := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if workload == nil || !declared(&workload.Spec, each.Name) {
				found = append(found, container{pod, each.Name, each.Image, workload})
			}
		}
		for _, each := range pod.Spec.EphemeralContainers {
			ended := func(s corev1.ContainerStatus) bool { return s.Name == each.Name && s.State.Terminated != nil }
			if !slices.ContainsFunc(pod.Status.EphemeralContainerStatuses, ended) {
				found = append(found, container{pod, each.Name, each.Image, workload})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b container) int {
		return cmp.Or(cmp.Compare(a.pod.Namespace, b.pod.Namespace), cmp.Compare(a.pod.Name, b.pod.Name))
	})
	return found
}

func declaresForJobs(spec *v1alpha1.WorkloadSpec, name string) bool {
	return spec.Backup != nil && slices.Contains(render.JobKinds, v1alpha1.JobKind(name))
}

func declares(spec *v1alpha1.WorkloadSpec, name string) bool {
	return name == v1alpha1.MainContainer ||
		slices.ContainsFunc(spec.Sidecars, func(s v1alpha1.Sidecar) bool { return s.Name == name }) ||
		slices.ContainsFunc(spec.InitContainers, func(c v1alpha1.NamedContainer) bool { return c.Name == name })
}
