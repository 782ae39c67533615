package render

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// affinity requires both the user's affinity and the placement.
func affinity(template *Template) *corev1.Affinity {
	if reflect.ValueOf(template.Placement).IsZero() {
		return template.Pod.Affinity
	}
	combined := cmp.Or(template.Pod.Affinity.DeepCopy(), &corev1.Affinity{})
	combined.NodeAffinity = cmp.Or(combined.NodeAffinity, &corev1.NodeAffinity{})

	terms := placementTerms(template)
	if required := combined.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		terms = bothOf(required.NodeSelectorTerms, terms)
	}
	combined.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: terms}
	return combined
}

// bothOf multiplies out, since a node needs only one term of a list.
func bothOf(users, placements []corev1.NodeSelectorTerm) []corev1.NodeSelectorTerm {
	var terms []corev1.NodeSelectorTerm
	for _, user := range users {
		// An empty term matches no node, and adding to it would make it match some.
		if len(user.MatchExpressions)+len(user.MatchFields) == 0 {
			terms = append(terms, user)
			continue
		}
		for _, placement := range placements {
			terms = append(terms, corev1.NodeSelectorTerm{
				MatchExpressions: slices.Concat(user.MatchExpressions, placement.MatchExpressions),
				MatchFields:      user.MatchFields,
			})
		}
	}
	return terms
}

// placementTerms has one term for each disk medium that will do.
func placementTerms(template *Template) []corev1.NodeSelectorTerm {
	placement := template.Placement
	common := []corev1.NodeSelectorRequirement{oneOf(corev1.LabelOSStable, cmp.Or(placement.OS, v1alpha1.Linux))}
	if len(placement.Arch) > 0 {
		common = append(common, oneOf(corev1.LabelArchStable, placement.Arch...))
	}
	if placement.Site != "" {
		common = append(common, oneOf(corev1.LabelTopologyZone, placement.Site))
	}
	if gpu := placement.GPU; gpu != nil {
		if gpu.Class != "" {
			common = append(common, oneOf(v1alpha1.NodeLabelGPUClass, gpu.Class))
		}
		if gpu.Memory != nil {
			common = append(common, atLeast(v1alpha1.NodeLabelGPUMemory, *gpu.Memory, mebibyte))
		}
	}
	for _, capability := range placement.Capabilities {
		common = append(common, oneOf(v1alpha1.NodeLabelCapabilityPrefix+string(capability), "true"))
	}

	media := orZero(placement.Disk).Media
	if len(media) == 0 {
		return []corev1.NodeSelectorTerm{{MatchExpressions: common}}
	}
	var total resource.Quantity
	for _, volume := range template.Volumes {
		total.Add(volume.Size)
	}
	var terms []corev1.NodeSelectorTerm
	for _, medium := range media {
		disk := atLeast(v1alpha1.NodeLabelDiskPrefix+string(medium), total, gibibyte)
		terms = append(terms, corev1.NodeSelectorTerm{MatchExpressions: append(slices.Clone(common), disk)})
	}
	return terms
}

func oneOf[S ~string](label string, values ...S) corev1.NodeSelectorRequirement {
	requirement := corev1.NodeSelectorRequirement{Key: label, Operator: corev1.NodeSelectorOpIn}
	for _, value := range values {
		requirement.Values = append(requirement.Values, string(value))
	}
	return requirement
}

// atLeast is for a label that counts whole units. Kubernetes has only "greater than".
func atLeast(label string, size resource.Quantity, unit int64) corev1.NodeSelectorRequirement {
	if size.IsZero() {
		return corev1.NodeSelectorRequirement{Key: label, Operator: corev1.NodeSelectorOpExists}
	}
	tooFew := (size.Value() - 1) / unit
	return corev1.NodeSelectorRequirement{Key: label, Operator: corev1.NodeSelectorOpGt, Values: []string{strconv.FormatInt(tooFew, 10)}}
}
