package render

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// These list the keys that came from the spec, so that one which leaves the spec can be told
// from one that somebody else added.
const (
	annotationOwnLabels      = v1alpha1.Prefix + "labels"
	annotationOwnAnnotations = v1alpha1.Prefix + "annotations"
)

// Owner is the reference from an object to the Workload that controls it.
func Owner(workload *v1alpha1.Workload) metav1.OwnerReference {
	return *metav1.NewControllerRef(workload, v1alpha1.WorkloadKind)
}

// Selector matches all that belongs to a Workload.
func Selector(workload *v1alpha1.Workload) map[string]string {
	return map[string]string{v1alpha1.LabelWorkload: workload.Name}
}

func ownedMeta(workload *v1alpha1.Workload, name string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name, Namespace: workload.Namespace, Labels: Selector(workload)}
	// A Workload that was read from a file has no UID to refer to.
	if workload.UID != "" {
		meta.OwnerReferences = []metav1.OwnerReference{Owner(workload)}
	}
	return meta
}

// withUserMetadata adds the spec's labels and annotations, and notes their keys.
func withUserMetadata(meta metav1.ObjectMeta, user v1alpha1.Metadata) metav1.ObjectMeta {
	notes := map[string]string{}
	if len(user.Labels) > 0 {
		notes[annotationOwnLabels] = strings.Join(sortedKeys(user.Labels), ",")
	}
	if len(user.Annotations) > 0 {
		notes[annotationOwnAnnotations] = strings.Join(sortedKeys(user.Annotations), ",")
	}
	meta.Labels = union(user.Labels, meta.Labels)
	meta.Annotations = union(user.Annotations, meta.Annotations, notes)
	return meta
}

// MergeMetadata brings live's labels and annotations to the wanted ones, and keeps what others put there.
func MergeMetadata(live, wanted metav1.Object) {
	noted := live.GetAnnotations()
	ownLabels := append(strings.Split(noted[annotationOwnLabels], ","), v1alpha1.LabelTemplate)
	ownAnnotations := append(strings.Split(noted[annotationOwnAnnotations], ","), annotationOwnLabels, annotationOwnAnnotations)
	live.SetLabels(union(without(live.GetLabels(), ownLabels), wanted.GetLabels()))
	annotations := maps.Clone(wanted.GetAnnotations())
	maps.DeleteFunc(annotations, func(key, _ string) bool { return onlyProtects(wanted, key) })
	live.SetAnnotations(union(without(noted, ownAnnotations), annotations))
	if isClaim(live) {
		ProtectFromPruning(live)
	}
}

// HasMetadataOf reports whether MergeMetadata would change nothing. model may be another instance's: the labels that tell those apart are not compared.
func HasMetadataOf(live, model metav1.Object) bool {
	labels, annotations := live.GetLabels(), live.GetAnnotations()
	for key, wanted := range model.GetLabels() {
		if value, has := labels[key]; !has || value != wanted && key != v1alpha1.LabelInstance && key != v1alpha1.LabelOrdinal {
			return false
		}
	}
	for key, wanted := range model.GetAnnotations() {
		if value, has := annotations[key]; !has || value != wanted && (!onlyProtects(model, key) || value != protecting(key, value)) {
			return false
		}
	}
	return labels[v1alpha1.LabelTemplate] == model.GetLabels()[v1alpha1.LabelTemplate] &&
		annotations[annotationOwnLabels] == model.GetAnnotations()[annotationOwnLabels] &&
		annotations[annotationOwnAnnotations] == model.GetAnnotations()[annotationOwnAnnotations]
}

// onlyProtects reports whether an annotation is there against pruning, and not from the spec. Others may then add options to it.
func onlyProtects(rendered metav1.Object, key string) bool {
	return isClaim(rendered) && slices.Contains(pruningAnnotations, key) &&
		!slices.Contains(strings.Split(rendered.GetAnnotations()[annotationOwnAnnotations], ","), key)
}

func isClaim(object metav1.Object) bool {
	_, is := object.(*corev1.PersistentVolumeClaim)
	return is
}

func without(entries map[string]string, keys []string) map[string]string {
	rest := maps.Clone(entries)
	maps.DeleteFunc(rest, func(key, _ string) bool { return slices.Contains(keys, key) })
	return rest
}
