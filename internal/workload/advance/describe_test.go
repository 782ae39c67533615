package advance_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/model"
)

// describe has a line for each task, which begins with "fresh:" if it needs a fresh read. A dry run begins with "try".
// In brackets is what a write changes: images, labels, the readiness gate, and with + or - the keys of a record or of disruptedPods.
func describe(out plan.Output) (lines []string) {
	for _, task := range out.Tasks {
		line := describeSteps(task.Steps)
		if task.NeedsFreshRead {
			line = "fresh: " + line
		}
		if task.Undo != nil {
			line += "; on failure " + describeSteps(task.Undo.Steps)
		}
		lines = append(lines, line)
	}
	return lines
}

func describeSteps(steps []plan.Step) string {
	var all []string
	for _, step := range steps {
		name, changes := model.KindOf(step.Object)+" "+step.Object.GetName(), []string(nil)
		switch object := step.Object.(type) {
		case *corev1.Pod:
			if name = object.Name; observe.IsPlaceholder(object) {
				name = "placeholder"
			} else if step.Base != nil {
				changes = podChanges(step.Base.(*corev1.Pod), object)
			}
		case *policyv1.PodDisruptionBudget:
			before, after := &step.Base.(*policyv1.PodDisruptionBudget).Status, &object.Status
			if name, changes = "budget "+object.Name, keyChanges(before.DisruptedPods, after.DisruptedPods); after.DisruptionsAllowed != before.DisruptionsAllowed {
				changes = append(changes, fmt.Sprint(after.DisruptionsAllowed, " allowed"))
			}
		}
		text := string(step.Verb) + " " + name
		if step.DryRun {
			text = "try " + text
		}
		if len(changes) > 0 {
			text += " (" + strings.Join(changes, ", ") + ")"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func podChanges(before, after *corev1.Pod) (changes []string) {
	for i, container := range after.Spec.Containers {
		if container.Image != before.Spec.Containers[i].Image {
			image, _, _ := strings.Cut(container.Image, "@")
			changes = append(changes, container.Name+"="+image)
		}
		if memory := container.Resources.Limits.Memory(); !memory.Equal(*before.Spec.Containers[i].Resources.Limits.Memory()) {
			changes = append(changes, fmt.Sprint(container.Name, "=", memory))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after.Labels)) {
		switch value := after.Labels[key]; {
		case value == before.Labels[key]:
		case key == v1alpha1.LabelRevision:
			changes = append(changes, "revision")
		default:
			changes = append(changes, strings.TrimPrefix(key, v1alpha1.Prefix)+"="+value)
		}
	}
	gate := func(pod *corev1.Pod) corev1.PodCondition {
		return (&observe.Pod{Pod: pod}).Condition(v1alpha1.ReadinessGate)
	}
	if now := gate(after); now != gate(before) {
		changes = append(changes, fmt.Sprintf("gate %s: %s", now.Status, now.Reason))
	}
	if len(after.OwnerReferences) > len(before.OwnerReferences) {
		changes = append(changes, "owner")
	}
	return append(changes, keyChanges(recordOf(before), recordOf(after))...)
}

func recordOf(pod *corev1.Pod) (fields map[string]json.RawMessage) {
	text, err := json.Marshal(record.Of(pod))
	utilruntime.Must(err)
	utilruntime.Must(json.Unmarshal(text, &fields))
	return fields
}

func keyChanges[V any](before, after map[string]V) (changes []string) {
	for _, key := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		if value, kept := after[key]; !kept {
			changes = append(changes, "-"+key)
		} else if fmt.Sprint(value) != fmt.Sprint(before[key]) {
			changes = append(changes, "+"+key)
		}
	}
	return changes
}
