package overview

import (
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// Diff is the output of "diff -o json". Its names and states never change, though more may be added.
type Diff struct {
	Sources   []SourceDiff   `json:"sources"`
	Workloads []WorkloadDiff `json:"workloads"`
	// Warnings say what could not be looked at.
	Warnings []string `json:"warnings,omitempty"`
}

// NewDiff returns one whose lists are empty in JSON, and not null.
func NewDiff() Diff {
	return Diff{Sources: []SourceDiff{}, Workloads: []WorkloadDiff{}}
}

// The states of an object in a Diff. Only a source can be Unknown.
const (
	Unchanged State = "Unchanged"
	New       State = "New"
	Changed   State = "Changed"
	Refused   State = "Refused"
	Unknown   State = "Unknown"
)

// SourceDiff is a Secret or ConfigMap of the file. It never holds a value.
type SourceDiff struct {
	Kind      string   `json:"kind"`
	Namespace string   `json:"namespace"`
	Name      string   `json:"name"`
	State     State    `json:"state"`
	Keys      []string `json:"keys,omitempty"`
	Refusal   string   `json:"refusal,omitempty"`
}

// WorkloadDiff is a Workload of the file, or another that uses a source of the file.
type WorkloadDiff struct {
	Namespace    string         `json:"namespace"`
	Name         string         `json:"name"`
	InFile       bool           `json:"inFile"`
	State        State          `json:"state"`
	Fields       []string       `json:"fields,omitempty"`
	Refusal      string         `json:"refusal,omitempty"`
	Warnings     []string       `json:"warnings,omitempty"`
	Instances    []InstanceDiff `json:"instances"`
	Objects      []ObjectDiff   `json:"objects,omitempty"`
	Steps        []Step         `json:"steps,omitempty"`
	Notes        []string       `json:"notes,omitempty"`
	BackupGrants []BackupGrant  `json:"backupGrants,omitempty"`
}

// BackupGrant is a grant of spec.backup that would give the next Job other content or, unless it is Certain, might.
type BackupGrant struct {
	Grant   string   `json:"grant"`
	Source  Source   `json:"source"`
	Certain bool     `json:"certain"`
	Keys    []string `json:"keys,omitempty"`
	Missing string   `json:"missing,omitempty"`
}

// Step is a rollout.Step.
type Step struct {
	Action    rollout.Action `json:"action"`
	Instance  string         `json:"instance,omitempty"`
	To        string         `json:"to,omitempty"`
	From      string         `json:"from,omitempty"`
	Container string         `json:"container,omitempty"`
	Grant     string         `json:"grant,omitempty"`
	Uncertain bool           `json:"uncertain,omitempty"`
}

// InstanceDiff is what is in store for one instance.
type InstanceDiff struct {
	Name string `json:"name"`
	Effect
	Held      []Effect   `json:"held,omitempty"`
	Rotations []Rotation `json:"rotations,omitempty"`
}

// Effect is a rollout.Effect.
type Effect struct {
	Action     rollout.Action `json:"action"`
	Containers []string       `json:"containers,omitempty"`
	Resizes    bool           `json:"resizes,omitempty"`
	Fields     []string       `json:"fields,omitempty"`
	Causes     []string       `json:"causes,omitempty"`
	HeldBy     string         `json:"heldBy,omitempty"`
	Until      time.Time      `json:"until,omitzero"`
}

// Rotation is a grant whose source would have other content or, unless it is Certain, might.
type Rotation struct {
	Container string             `json:"container"`
	Grant     string             `json:"grant"`
	Source    Source             `json:"source"`
	Method    v1alpha1.Tolerance `json:"method"`
	Certain   bool               `json:"certain"`
	Keys      []string           `json:"keys,omitempty"`
	Missing   string             `json:"missing,omitempty"`
}

// ObjectDiff is a write to a Service, the budget or a claim.
type ObjectDiff struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Action string `json:"action"`
}

// Refuses reports whether anything in the file would be refused.
func (d Diff) Refuses() bool {
	return slices.ContainsFunc(d.Sources, func(s SourceDiff) bool { return s.State == Refused }) ||
		slices.ContainsFunc(d.Workloads, func(w WorkloadDiff) bool { return w.State == Refused })
}

// Changes reports whether the file changes an object, or may change a container's content.
func (d Diff) Changes() bool {
	return slices.ContainsFunc(d.Sources, func(s SourceDiff) bool { return s.State == New || s.State == Changed }) ||
		slices.ContainsFunc(d.Workloads, func(w WorkloadDiff) bool { return w.State == New || w.State == Changed || w.Rotates() })
}

// Rotates reports whether the source of any grant would have other content, or might.
func (w WorkloadDiff) Rotates() bool {
	return slices.ContainsFunc(w.Instances, func(each InstanceDiff) bool { return len(each.Rotations) > 0 }) ||
		slices.ContainsFunc(w.Steps, func(step Step) bool { return step.Action == rollout.ActionPrepare })
}

// reloads are the containers that get new content and keep running.
func (i InstanceDiff) reloads() (containers []string) {
	for _, r := range i.Rotations {
		if r.Certain && r.Method == v1alpha1.ToleratesReload && i.Action != rollout.ActionReplace && !slices.Contains(i.Containers, r.Container) {
			containers = append(containers, r.Container)
		}
	}
	slices.Sort(containers)
	return slices.Compact(containers)
}

// WorkloadChange is what the operator's code says of one Workload.
type WorkloadChange struct {
	Namespace, Name string
	InFile, IsNew   bool
	// Fields are the top-level ones of its spec that would change.
	Fields   []string
	Forecast rollout.Forecast
	Contents []rollout.ContentChange
}

// Describe gathers by instance what would happen.
func (c WorkloadChange) Describe() WorkloadDiff {
	described := WorkloadDiff{
		Namespace: c.Namespace, Name: c.Name, InFile: c.InFile, State: Unchanged, Fields: c.Fields,
		Refusal: c.Forecast.Refusal, Warnings: c.Forecast.Warnings, Notes: c.Forecast.Notes, Instances: []InstanceDiff{},
	}
	switch {
	case c.Forecast.Refusal != "":
		described.State = Refused
	case c.IsNew:
		described.State, described.Fields = New, nil
	case len(c.Fields) > 0:
		described.State = Changed
	}
	certain := map[string][]Rotation{}
	for _, change := range c.Contents {
		certain[change.Instance] = append(certain[change.Instance], Rotation{
			Container: change.Container, Grant: change.Grant, Source: sourceOf(change.Source), Method: change.Method,
			Certain: true, Keys: change.Keys, Missing: change.Missing,
		})
	}
	for _, forecast := range c.Forecast.Instances {
		each := InstanceDiff{Name: forecast.Name, Effect: effectOf(forecast.Effect), Rotations: certain[forecast.Name]}
		for _, held := range forecast.Held {
			each.Held = append(each.Held, effectOf(held))
		}
		for _, r := range forecast.Rotations {
			each.Rotations = append(each.Rotations, Rotation{Container: r.Container, Grant: r.Grant, Source: sourceOf(r.Source), Method: r.Method})
		}
		described.Instances = append(described.Instances, each)
	}
	for _, object := range c.Forecast.Objects {
		action := string(object.Verb)
		if object.Kind == "PersistentVolumeClaim" && object.Verb != plan.Delete {
			action = "grow"
		}
		described.Objects = append(described.Objects, ObjectDiff{Kind: object.Kind, Name: object.Name, Action: action})
	}
	for _, content := range c.Forecast.JobContents {
		described.BackupGrants = append(described.BackupGrants, BackupGrant{
			Grant: content.Grant, Source: sourceOf(content.Source), Certain: !content.Uncertain, Keys: content.Keys, Missing: content.Missing,
		})
	}
	for _, step := range c.Forecast.Steps {
		described.Steps = append(described.Steps, Step(step))
	}
	return described
}

func effectOf(e rollout.Effect) Effect {
	return Effect{Action: e.Action, Containers: e.Containers, Resizes: e.Resizes, Fields: e.Fields, Causes: e.Causes, HeldBy: e.HeldBy, Until: e.Until}
}

func sourceOf(ref grant.SourceRef) Source {
	return Source{Kind: string(ref.Kind), Name: ref.Name}
}
