package render

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

const defaultJobTimeoutSeconds = 24 * 60 * 60

// JobFor says which Job to render.
type JobFor struct {
	Kind   v1alpha1.JobKind
	Number int64
	// Instance is the one to read or fill, or whose volumes a verification has the like of. Template is what it runs.
	Instance instance.Instance
	Template *Template
	// Node is that of the instance that a backup reads.
	Node string
}

// Name fits in a label, as a Job's must.
func (j JobFor) Name(workload *v1alpha1.Workload) string {
	base, suffix := workload.Name, fmt.Sprintf("-%s-%d", j.Kind, j.Number)
	if j.Kind == v1alpha1.JobRestore {
		base = j.Instance.Name
	}
	if room := validation.LabelValueMaxLength - len(suffix); len(base) > room {
		hash := shortHash(base)
		base = base[:room-len(hash)] + hash
	}
	return base + suffix
}

// Revision changes with whatever the Job's pod is made from.
func (j JobFor) Revision(workload *v1alpha1.Workload) string {
	backup := BackupOf(workload)
	return shortHash(j.Template.Revision, fmt.Sprintf("%q", [][]string{backup.Restore, orZero(backup.Verify).Command}),
		revisionOf(&Template{Container: backup.Container, Pod: v1alpha1.Pod{Metadata: backup.Metadata, Resources: backup.Resources}}))
}

// Claims are those that the Job fills. Their owner is the Workload, whatever volumeRetention says, as they hold nothing to keep yet.
func (j JobFor) Claims(workload *v1alpha1.Workload) (claims []*corev1.PersistentVolumeClaim) {
	if j.Kind == v1alpha1.JobBackup {
		return nil
	}
	for _, volume := range j.Template.Volumes {
		claim := Claim(workload, volume, j.Instance)
		owned := ownedMeta(workload, ClaimName(volume.Name, j.claimsOf(workload)))
		if claim.Name, claim.OwnerReferences = owned.Name, owned.OwnerReferences; j.Kind == v1alpha1.JobVerify {
			claim.Labels = union(volume.Labels, owned.Labels, map[string]string{v1alpha1.LabelJob: string(j.Kind)})
		}
		claims = append(claims, claim)
	}
	return claims
}

func (j JobFor) claimsOf(workload *v1alpha1.Workload) instance.Instance {
	if j.Kind == v1alpha1.JobVerify {
		return AsInstance(j.Name(workload))
	}
	return j.Instance
}

// AsInstance is what a Job's own claims and Secrets are named after. No instance of any Workload has a dot in its name.
func AsInstance(job string) instance.Instance {
	return instance.Instance{Name: job + ".job"}
}

// Job is suspended, and has one attempt: a second would find the claims half filled, or the source gone.
func (j JobFor) Job(workload *v1alpha1.Workload) *batchv1.Job {
	pod := j.Pod(workload)
	job := &batchv1.Job{ObjectMeta: ownedMeta(workload, pod.Name), Spec: batchv1.JobSpec{
		Suspend: new(true), BackoffLimit: new(int32(0)),
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec},
	}}
	job.Labels[v1alpha1.LabelJob] = string(j.Kind)
	if timeout := BackupOf(workload).TimeoutSeconds; timeout != nil {
		job.Spec.ActiveDeadlineSeconds = new(int64(*timeout))
	} else if j.Kind != v1alpha1.JobRestore {
		job.Spec.ActiveDeadlineSeconds = new(int64(defaultJobTimeoutSeconds))
	}
	return job
}

// Pod is that of the Job, under the Job's name. It may run where the instance's may, with the same account and fsGroup.
func (j JobFor) Pod(workload *v1alpha1.Workload) *corev1.Pod {
	like, backup := Pod(workload, j.Template, j.Instance), BackupOf(workload)
	own := map[string]string{v1alpha1.LabelJobOf: workload.Name, v1alpha1.LabelJob: string(j.Kind)}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: j.Name(workload), Namespace: workload.Namespace, Labels: union(backup.Labels, own), Annotations: backup.Annotations},
		Spec:       like.Spec,
	}
	spec := &pod.Spec
	spec.RestartPolicy, spec.Hostname, spec.Subdomain, spec.HostNetwork = corev1.RestartPolicyNever, "", "", false
	spec.ReadinessGates, spec.ShareProcessNamespace, spec.TerminationGracePeriodSeconds, spec.InitContainers = nil, nil, nil, nil

	container, private := j.container(workload)
	spec.Volumes = append(j.volumes(workload, container), private...)
	run := func(kind v1alpha1.JobKind, command v1alpha1.Command) []corev1.Container {
		running := container
		running.Name, running.Command, running.Args, running.Lifecycle = string(kind), command, nil, nil
		return []corev1.Container{running}
	}
	switch j.Kind {
	case v1alpha1.JobBackup:
		spec.Containers = []corev1.Container{container}
		placeApart(spec)
		if len(backup.VolumeMounts) > 0 && j.Node != "" {
			placeOn(spec, j.Node)
		}
	case v1alpha1.JobVerify:
		spec.InitContainers, spec.Containers = run(v1alpha1.JobRestore, backup.Restore), run(j.Kind, orZero(backup.Verify).Command)
		placeApart(spec)
	case v1alpha1.JobRestore:
		spec.Containers = run(j.Kind, backup.Restore)
		placeLike(spec, like, own)
	}
	return pod.DeepCopy()
}

func (j JobFor) container(workload *v1alpha1.Workload) (corev1.Container, []corev1.Volume) {
	container, from := BackupContainer(workload, j.Template), workload.Spec.RestoreFrom
	if j.Kind == v1alpha1.JobVerify {
		from = Latest
	}
	// The node expands references in a variable's value too.
	subject := corev1.EnvVar{Name: envFrom, Value: strings.ReplaceAll(from, "$", "$$")}
	if j.Kind == v1alpha1.JobBackup {
		subject = corev1.EnvVar{Name: envSource, Value: j.Instance.Name + "." + j.Template.Headless(workload) + "." + workload.Namespace + ".svc"}
	} else {
		container.VolumeMounts = fillingMounts(j.Template, container)
	}
	rendered, volumes := renderContainer(j.Template, container, AsInstance(j.Name(workload)))
	rendered.Env = append([]corev1.EnvVar{subject, {Name: envWorkload, Value: workload.Name}, {Name: envInstance, Value: j.Instance.Name}}, rendered.Env...)
	return rendered, volumes
}

// volumes has every claim that is to be filled, mounted or not, so that all are bound on one node.
func (j JobFor) volumes(workload *v1alpha1.Workload, container corev1.Container) (volumes []corev1.Volume) {
	mounted := func(name string) bool {
		return slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == name })
	}
	for _, volume := range j.Template.Volumes {
		claim := claimVolume(volume.Name, j.claimsOf(workload))
		if j.Kind == v1alpha1.JobBackup {
			// A kubelet then leaves the modes of the running instance's files alone.
			claim.PersistentVolumeClaim.ReadOnly = !slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == claim.Name && !mount.ReadOnly })
		}
		if j.Kind != v1alpha1.JobBackup || mounted(claim.Name) {
			volumes = append(volumes, claim)
		}
	}
	for _, volume := range j.Template.Pod.ExtraVolumes {
		if mounted(volume.Name) {
			volumes = append(volumes, volume)
		}
	}
	return volumes
}

// placeApart drops the rules on other pods, which are for instances and would often bar every node that has one.
// Without their priority, the pod preempts no other service, and an instance that needs its room can preempt it.
func placeApart(spec *corev1.PodSpec) {
	nodes := orZero(spec.Affinity).NodeAffinity
	spec.Affinity, spec.TopologySpreadConstraints, spec.PriorityClassName = nil, nil, ""
	if nodes != nil {
		spec.Affinity = &corev1.Affinity{NodeAffinity: nodes}
	}
}

// placeOn leaves the binding to the scheduler, which waits for room where a node would refuse the pod.
func placeOn(spec *corev1.PodSpec, node string) {
	// A node that is cordoned is one whose instance should be backed up.
	spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
	term := corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{oneOf(metav1.ObjectNameField, node)}}
	spec.NodeSelector, spec.Affinity = nil, &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}},
	}}
}

// placeLike has a restore bind its claims where the instance can follow. It asks for as much room, and keeps
// to the other restores as the instance must to the other instances.
func placeLike(spec *corev1.PodSpec, like *corev1.Pod, restores map[string]string) {
	needed, resources := resourcehelper.PodRequests(like, resourcehelper.PodResourcesOptions{}), &spec.Containers[0].Resources
	for name, amount := range resizable(needed) {
		for _, list := range []corev1.ResourceList{resources.Requests, resources.Limits} {
			if has, set := list[name]; set && has.Cmp(amount) < 0 {
				list[name] = amount
			}
		}
	}

	aboutInstances := func(selector *metav1.LabelSelector) bool {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		return err == nil && parsed.Matches(labels.Set(like.Labels))
	}
	for i := range spec.TopologySpreadConstraints {
		if rule := &spec.TopologySpreadConstraints[i]; aboutInstances(rule.LabelSelector) {
			rule.LabelSelector, rule.MatchLabelKeys = &metav1.LabelSelector{MatchLabels: restores}, nil
		}
	}
	for _, term := range PodAffinityTerms(spec.Affinity) {
		if aboutInstances(term.LabelSelector) {
			term.LabelSelector, term.MatchLabelKeys, term.MismatchLabelKeys = &metav1.LabelSelector{MatchLabels: restores}, nil, nil
		}
	}
}

// PodAffinityTerms points to all terms about other pods: for and against, required and preferred.
func PodAffinityTerms(affinity *corev1.Affinity) (terms []*corev1.PodAffinityTerm) {
	add := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i := range required {
			terms = append(terms, &required[i])
		}
		for i := range preferred {
			terms = append(terms, &preferred[i].PodAffinityTerm)
		}
	}
	near, apart := orZero(orZero(affinity).PodAffinity), orZero(orZero(affinity).PodAntiAffinity)
	add(near.RequiredDuringSchedulingIgnoredDuringExecution, near.PreferredDuringSchedulingIgnoredDuringExecution)
	add(apart.RequiredDuringSchedulingIgnoredDuringExecution, apart.PreferredDuringSchedulingIgnoredDuringExecution)
	return terms
}
