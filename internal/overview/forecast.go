package overview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/rollout"
)

const maxFieldsShown = 6

var actionColours = map[rollout.Action]colour{
	rollout.ActionNothing: faint, rollout.ActionPatch: green, rollout.ActionResize: green, rollout.ActionCreate: green,
	rollout.ActionRestart: yellow, rollout.ActionReplace: red, rollout.ActionRemove: red,
}

// Forecast draws what applying a Workload would do. fields are the top-level ones of its spec that would change.
func Forecast(name string, isNew bool, fields []string, forecast rollout.Forecast, style Style) string {
	root := node{label: "pw/" + name, state: "unchanged", colour: faint, detail: strings.Join(fields, ", ")}
	switch {
	case forecast.Refusal != "":
		root.state, root.colour = "refused", red
		for problem := range strings.Lines(forecast.Refusal) {
			root.notes = append(root.notes, note{red, problem})
		}
	case isNew:
		root.state, root.colour, root.detail = "new", green, ""
	case len(fields) > 0:
		root.state, root.colour = "changed", yellow
	}
	for _, each := range forecast.Instances {
		n := node{label: each.Name, state: action(each.Effect), colour: actionColours[each.Action], detail: causes(each.Effect)}
		for _, held := range each.Held {
			n.notes = append(n.notes, note{yellow, upcoming(held)})
		}
		for _, rotation := range each.Rotations {
			method := join(" ", string(rotation.Method), when(rotation.Method != v1alpha1.ToleratesReplace, rotation.Container))
			n.notes = append(n.notes, note{yellow, fmt.Sprintf("if grant %s gets other content from %s: %s", rotation.Grant, rotation.Source, method)})
		}
		root.children = append(root.children, n)
	}
	for _, object := range forecast.Objects {
		root.children = append(root.children, objectNode(object))
	}

	var out strings.Builder
	d := drawing{out: &out, Style: style}
	d.measure(root, 0)
	d.draw(root, "", "")
	return out.String()
}

func objectNode(object rollout.ObjectForecast) node {
	short := map[string]string{"Service": "service", "PodDisruptionBudget": "pdb", "PersistentVolumeClaim": "pvc"}[object.Kind]
	n := node{label: short + "/" + object.Name, state: string(object.Verb), colour: green}
	if object.Verb == rollout.Delete {
		n.colour, n.detail = red, when(short == "pvc", "with its data, as volumeRetention.whenScaled is Delete")
	} else if short == "pvc" {
		n.state = "grow"
	}
	return n
}

func action(effect rollout.Effect) string {
	return join(" ", string(effect.Action), strings.Join(effect.Containers, ", "), when(effect.Resizes && len(effect.Containers) > 0, "and resize"))
}

func causes(effect rollout.Effect) string {
	return join("; ", append([]string{Fields(effect.Fields)}, effect.Causes...)...)
}

// Fields joins paths, and counts those that are too many to show.
func Fields(paths []string) string {
	if more := len(paths) - maxFieldsShown; more > 1 {
		paths = append(slices.Clone(paths[:maxFieldsShown]), fmt.Sprintf("%d more", more))
	}
	return strings.Join(paths, ", ")
}

func upcoming(effect rollout.Effect) string {
	lead := "next"
	if effect.HeldBy != "" {
		lead = "held by " + effect.HeldBy
	}
	return lead + ": " + action(effect) + when(causes(effect) != "", " ("+causes(effect)+")")
}
