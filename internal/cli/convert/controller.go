package convert

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// controller makes the pods and claims that Kubernetes would for the original.
type controller struct {
	selector *metav1.LabelSelector
	template *corev1.PodTemplateSpec
	// set is nil for a Deployment.
	set *appsv1.StatefulSetSpec
}

func (o controller) pod(of instance.Instance) *corev1.Pod {
	template := o.template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	if o.set == nil {
		return pod
	}
	pod.Labels = labels.Merge(pod.Labels, labels.Set{appsv1.StatefulSetPodNameLabel: of.Name, appsv1.PodIndexLabel: strconv.Itoa(int(of.Ordinal))})
	pod.Spec.Hostname, pod.Spec.Subdomain = of.Name, o.set.ServiceName
	for _, claim := range o.set.VolumeClaimTemplates {
		volume := corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: render.ClaimName(v1alpha1.VolumeName(claim.Name), of)},
		}}
		if i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name }); i >= 0 {
			pod.Spec.Volumes[i] = volume
		} else {
			pod.Spec.Volumes = append(pod.Spec.Volumes, volume)
		}
	}
	return pod
}

func (o controller) claim(index int) *corev1.PersistentVolumeClaim {
	claim := o.set.VolumeClaimTemplates[index].DeepCopy()
	claim.Labels = labels.Merge(claim.Labels, ptr.Deref(o.selector, metav1.LabelSelector{}).MatchLabels)
	return claim
}
