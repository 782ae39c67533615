package render

import (
	"iter"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// Objects yields the Services, the budget, each instance's claims and pod, and the FirstJobs, with their kinds set.
func Objects(workload *v1alpha1.Workload, templates map[string]*Template, instances []instance.Instance) iter.Seq[runtime.Object] {
	return func(yield func(runtime.Object) bool) {
		more := true
		add := func(object runtime.Object, version schema.GroupVersion, kind string) {
			object.GetObjectKind().SetGroupVersionKind(version.WithKind(kind))
			more = more && yield(object)
		}
		for _, service := range Services(workload, instances) {
			add(service, corev1.SchemeGroupVersion, "Service")
		}
		for _, budget := range []*policyv1.PodDisruptionBudget{Budget(workload), LeaderBudget(workload)} {
			if budget != nil {
				add(budget, policyv1.SchemeGroupVersion, "PodDisruptionBudget")
			}
		}
		// After a restore, the instances that it has filled found the database, and the others join them one by one.
		var members []string
		founders := RestoreTargets(workload, templates, instances)
		if len(founders) == 0 {
			founders = instances
		}
		for _, of := range founders {
			members = append(members, of.Name)
		}
		for _, of := range instances {
			template := templates[of.Template]
			for _, volume := range template.Volumes {
				add(Claim(workload, volume, of), corev1.SchemeGroupVersion, "PersistentVolumeClaim")
			}
			pod := Pod(workload, template, of)
			if len(ReplicationOf(workload).Join) > 0 {
				founds := len(founders) == len(instances) || slices.Contains(founders, of)
				if !founds {
					members = append(members, of.Name)
				}
				SetMembers(pod, members, founds)
			}
			add(pod, corev1.SchemeGroupVersion, "Pod")
		}
		for _, job := range FirstJobs(workload, templates, instances) {
			add(job.Job(workload), batchv1.SchemeGroupVersion, "Job")
		}
	}
}

// FirstJobs are the restores that have yet to succeed, and one backup and one verification as of the first instance.
func FirstJobs(workload *v1alpha1.Workload, templates map[string]*Template, instances []instance.Instance) (jobs []JobFor) {
	if workload.Spec.Backup == nil || len(instances) == 0 {
		return nil
	}
	add := func(kind v1alpha1.JobKind, of instance.Instance) {
		jobs = append(jobs, JobFor{Kind: kind, Number: 1, Instance: of, Template: templates[of.Template]})
	}
	for _, of := range RestoreTargets(workload, templates, instances) {
		add(v1alpha1.JobRestore, of)
	}
	if add(v1alpha1.JobBackup, instances[0]); workload.Spec.Backup.Verify != nil {
		add(v1alpha1.JobVerify, instances[0])
	}
	return jobs
}

// RestoreTargets are the instances whose claims restoreFrom has yet to fill. With a leader, the others copy its data.
func RestoreTargets(workload *v1alpha1.Workload, templates map[string]*Template, instances []instance.Instance) []instance.Instance {
	if workload.Spec.RestoreFrom == "" || workload.Status.Backup.Restore.Phase == v1alpha1.JobSucceeded {
		return nil
	}
	targets := slices.DeleteFunc(slices.Clone(instances), func(of instance.Instance) bool { return len(templates[of.Template].Volumes) == 0 })
	if ReplicationOf(workload).Leader != nil {
		return targets[:min(len(targets), 1)]
	}
	return targets
}
