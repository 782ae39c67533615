package check

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/podfit"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// jobPods are those of each kind of Job that spec.backup has a command for, whether or not one is due.
func (s *subject) jobPods(template *render.Template, of instance.Instance) (pods []*corev1.Pod) {
	backup := s.workload.Spec.Backup
	for _, kind := range render.JobKinds {
		if backup == nil || kind == v1alpha1.JobVerify && backup.Verify == nil || kind == v1alpha1.JobRestore && len(backup.Restore) == 0 {
			continue
		}
		pods = append(pods, render.JobFor{Kind: kind, Number: 1, Instance: of, Template: template}.Pod(s.workload.Workload))
	}
	return pods
}

// jobContainer stands for any container of a Job's pod, as all are made from spec.backup.
func (s *subject) jobContainer(template *render.Template, pod *corev1.Pod) container {
	return container{render.BackupContainer(s.workload.Workload, template), backupPath, &pod.Spec.Containers[0]}
}

// checkJobPods is for a template whose own pod passes, since a Job's would repeat its faults. So would one kind
// of Job another's.
func (s *subject) checkJobPods(template *render.Template, of instance.Instance) bool {
	for _, pod := range s.jobPods(template, of) {
		faults := validatePod(pod)
		for _, fault := range faults {
			s.report(CodeObjectRefused, s.writtenInJob(template, pod, fault.Field), "Kubernetes would refuse the Job's pod: %s", input.Describe(fault))
		}
		if len(faults) > 0 {
			return false
		}
	}
	return true
}

// checkJobsInZone leaves out what the Jobs have from the instance's pod, which is reported with that.
func (s *subject) checkJobsInZone(template *render.Template, zones podfit.Runtime) {
	for _, pod := range s.jobPods(template, instance.New(s.workload.Workload, template.Name, 0)) {
		coredefaults.SetObjectDefaults_Pod(pod)
		for _, fault := range podfit.Unsupported(pod, zones) {
			if path := s.writtenInJob(template, pod, fault.Field); strings.HasPrefix(path, backupPath) {
				s.report(CodeZoneRefused, path, "a zones node would refuse the Job's pod: %s", zoneAdvice(path, fault.Field, fault.Detail))
			}
		}
	}
}

// writtenInJob is writtenAt for the pod of a Job.
func (s *subject) writtenInJob(template *render.Template, pod *corev1.Pod, path string) string {
	name, index, rest := splitField(podField, path)
	switch {
	case strings.HasPrefix(path, "metadata"):
		return backupPath + strings.TrimPrefix(path, "metadata")
	case name != "containers" && name != "initContainers" && name != "volumes":
		return "spec.pod" + strings.TrimPrefix(path, "spec")
	case index < 0:
		return backupPath
	case name == "volumes":
		if i := slices.IndexFunc(template.Pod.ExtraVolumes, func(v corev1.Volume) bool { return v.Name == pod.Spec.Volumes[index].Name }); i >= 0 {
			return fmt.Sprintf("spec.pod.extraVolumes[%d]%s", i, rest)
		}
		return backupPath
	}
	c := s.jobContainer(template, pod)
	if field, mount, _ := splitField(containerField, rest); field == "volumeMounts" && mount >= 0 {
		// A restore also has the mounts of the instance's containers.
		mounted := c.rendered.VolumeMounts[mount].Name
		if _, isClaim := template.Volume(v1alpha1.VolumeName(mounted)); isClaim && !slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == mounted }) {
			return backupPath + ".restore"
		}
	}
	return s.writtenInContainer(template, c, rest)
}
