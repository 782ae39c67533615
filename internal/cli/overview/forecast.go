package overview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rollout"
)

const maxFieldsShown = 6

var actionColours = map[rollout.Action]colour{
	rollout.ActionNothing: faint, rollout.ActionPatch: green, rollout.ActionResize: green, rollout.ActionCreate: green,
	rollout.ActionRestart: yellow, rollout.ActionReplace: red, rollout.ActionRemove: red, rollout.ActionRebuild: red,
}

// Tree draws each object that the diff covers. One of another namespace than this is marked so.
func (d Diff) Tree(namespace string, style Style) string {
	var roots []node
	label := func(kind, name, of string) string { return kind + "/" + name + when(of != namespace, " in "+of) }
	for _, source := range d.Sources {
		root := objectRoot(label(strings.ToLower(source.Kind), source.Name, source.Namespace), source.State, Fields(source.Keys), source.Refusal)
		if source.State == Unknown {
			root.detail = "you may not read it, or may not try the file on it"
		}
		roots = append(roots, root)
	}
	for _, workload := range d.Workloads {
		root := objectRoot(label("pw", workload.Name, workload.Namespace), workload.State, strings.Join(workload.Fields, ", "), workload.Refusal)
		if !workload.InFile {
			root.detail = "it is not in the file"
		}
		for _, warning := range workload.Warnings {
			root.notes = append(root.notes, note{red, "Warning: " + warning})
		}
		for _, text := range workload.Notes {
			root.notes = append(root.notes, note{plain, text})
		}
		for _, grant := range workload.BackupGrants {
			root.notes = append(root.notes, backupGrantNote(grant))
		}
		for i, step := range workload.Steps {
			root.notes = append(root.notes, note{actionColours[step.Action], fmt.Sprintf("%d. %s", i+1, step)})
		}
		for _, each := range workload.Instances {
			root.children = append(root.children, instanceDiffNode(each))
		}
		for _, object := range workload.Objects {
			root.children = append(root.children, objectNode(object))
		}
		roots = append(roots, root)
	}

	var out strings.Builder
	for _, root := range roots {
		d := drawing{out: &out, Style: style}
		d.measure(root, 0)
		d.draw(root, "", "")
	}
	for _, warning := range d.Warnings {
		out.WriteString(style.Warning("Warning: " + warning))
	}
	if len(d.Workloads) == 0 && len(d.Warnings) == 0 && !d.Refuses() {
		out.WriteString("No grant of any Workload would get other content.\n")
	}
	return out.String()
}

func objectRoot(label string, state State, detail, refusal string) node {
	colours := map[State]colour{Unchanged: faint, New: green, Changed: yellow, Unknown: yellow, Refused: red}
	root := node{label: printable(label), state: strings.ToLower(string(state)), colour: colours[state], detail: detail}
	for problem := range strings.Lines(refusal) {
		root.notes = append(root.notes, note{red, problem})
	}
	return root
}

func instanceDiffNode(each InstanceDiff) node {
	n := node{label: each.Name, state: each.action(), colour: actionColours[each.Action], detail: each.causes()}
	if reloads := each.reloads(); len(reloads) > 0 && each.Action == rollout.ActionNothing {
		n.state, n.colour = "reload "+strings.Join(reloads, ", "), green
	} else if len(reloads) > 0 {
		n.state += " and reload " + strings.Join(reloads, ", ")
	}
	for _, held := range each.Held {
		n.notes = append(n.notes, note{yellow, held.upcoming()})
	}
	for _, rotation := range each.Rotations {
		n.notes = append(n.notes, rotationNote(rotation))
	}
	return n
}

// String is the step for a person.
func (s Step) String() string {
	switch s.Action {
	case rollout.ActionSwitchover:
		return join(" to ", "switchover from "+s.Instance, s.To)
	case rollout.ActionFailover:
		return "failover from " + s.Instance + ", as there is no replication.switchover"
	case rollout.ActionJoin, rollout.ActionLeave:
		return fmt.Sprintf("run replication.%s for %s", s.Action, s.Instance)
	case rollout.ActionRestore:
		return fmt.Sprintf("restore the claims of %s from %q", s.Instance, s.From)
	case rollout.ActionPrepare:
		return fmt.Sprintf("run rotation.prepare of grant %s of %s%s", s.Grant, s.Container, when(s.Uncertain, ", if its key gets another value"))
	}
	return string(s.Action) + " " + s.Instance
}

func rotationNote(r Rotation) note {
	source := r.Source.Kind + " " + r.Source.Name
	switch {
	case r.Missing != "":
		return note{red, r.Missing + "; the container keeps what it has"}
	case !r.Certain:
		method := join(" ", string(r.Method), when(r.Method != v1alpha1.ToleratesReplace, r.Container))
		return note{yellow, fmt.Sprintf("if grant %s gets other content from %s: %s", r.Grant, source, method)}
	case r.Method == v1alpha1.ToleratesIgnore:
		return note{faint, fmt.Sprintf("grant %s of %s ignores the change to %s in %s, until the pod is replaced", r.Grant, r.Container, Fields(r.Keys), source)}
	}
	return note{plain, fmt.Sprintf("grant %s of %s follows the change to %s in %s", r.Grant, r.Container, Fields(r.Keys), source)}
}

func backupGrantNote(g BackupGrant) note {
	source := g.Source.Kind + " " + g.Source.Name
	switch {
	case g.Missing != "":
		return note{red, g.Missing + "; no backup, verification or restore can begin without it"}
	case !g.Certain:
		return note{plain, fmt.Sprintf("if grant %s of backup gets other content from %s, the next Job has it; that restarts nothing", g.Grant, source)}
	}
	return note{plain, fmt.Sprintf("grant %s of backup gives the next Job the change to %s in %s; that restarts nothing", g.Grant, Fields(g.Keys), source)}
}

func objectNode(object ObjectDiff) node {
	short := map[string]string{"Service": "service", "PodDisruptionBudget": "pdb", "PersistentVolumeClaim": "pvc"}[object.Kind]
	n := node{label: short + "/" + object.Name, state: object.Action, colour: green}
	if object.Action == string(plan.Delete) {
		n.colour, n.detail = red, when(short == "pvc", "with its data, as volumeRetention.whenScaled is Delete")
	}
	return n
}

func (e Effect) action() string {
	return join(" ", string(e.Action), strings.Join(e.Containers, ", "), when(e.Resizes && len(e.Containers) > 0, "and resize"))
}

func (e Effect) causes() string {
	return join("; ", append([]string{Fields(e.Fields)}, e.Causes...)...)
}

// Fields joins paths, and counts those that are too many to show.
func Fields(paths []string) string {
	if more := len(paths) - maxFieldsShown; more > 1 {
		paths = append(slices.Clone(paths[:maxFieldsShown]), fmt.Sprintf("%d more", more))
	}
	return strings.Join(paths, ", ")
}

func (e Effect) upcoming() string {
	lead := "next"
	if e.HeldBy != "" {
		lead = "held by " + e.HeldBy + when(!e.Until.IsZero(), " until "+e.Until.Format(time.RFC3339))
	}
	return lead + ": " + e.action() + when(e.causes() != "", " ("+e.causes()+")")
}
