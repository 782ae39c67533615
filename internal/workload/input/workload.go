package input

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/parallel"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// A Problem is a reason for the API server or the operator to refuse an object.
type Problem struct {
	Cause Cause
	// Field is a path for Document.LineOf.
	Field   string
	Message string
}

func (p Problem) String() string {
	return strings.TrimPrefix(p.Field+": "+p.Message, ": ")
}

// Cause is the kind of a Problem.
type Cause int

// The causes.
const (
	UnknownKind Cause = iota
	UnknownField
	RepeatedField
	BadQuantity
	// BreaksSchema covers the CEL rules too.
	BreaksSchema
	// InvalidSpec is what the API server accepts and the operator does not.
	InvalidSpec
	// Immutable is a change that the API server refuses.
	Immutable
)

// A Workload is one as the API server would store it, with what the operator would derive first.
type Workload struct {
	*v1alpha1.Workload
	Document  Document
	Templates map[string]*render.Template
	// Instances are those of a Workload that has no past.
	Instances instance.Set
}

// Batch is how many documents to judge at once: enough for every processor, and few enough to stop soon.
const Batch = 256

// Workloads returns the Workloads among the documents, or an error with a line for each problem.
// One that names no namespace gets the given one.
func Workloads(documents []Document, namespace string) ([]Workload, error) {
	var workloads []Workload
	var failures []error
	for batch := range slices.Chunk(documents, Batch) {
		for i, verdict := range parallel.Map(batch, func(d Document) Verdict { return Judge(d, namespace) }) {
			for _, problem := range verdict.Problems {
				if len(failures) == MaxProblems {
					return nil, fmt.Errorf("%w\nOnly the first %d problems are listed", errors.Join(failures...), MaxProblems)
				}
				failures = append(failures, batch[i].Errorf(problem.Field, "%s", problem))
			}
			if verdict.Workload != nil {
				workloads = append(workloads, *verdict.Workload)
			}
		}
	}
	if len(failures) > 0 {
		return nil, errors.Join(failures...)
	}
	return workloads, nil
}

// A Verdict is what would become of a document.
type Verdict struct {
	// Ours is false for the kinds of other projects, which are not judged.
	Ours     bool
	Problems []Problem
	// Workload is set if there is one that can be rendered, which unknown fields do not prevent.
	Workload *Workload
}

// Judge applies the CRD's schema, defaults and rules, and then the operator's own.
func Judge(document Document, namespace string) Verdict {
	apiVersion, kind := document.Object.GetAPIVersion(), document.Object.GetKind()
	group, _, _ := strings.Cut(apiVersion, "/")
	compiled, known := definitions()[kind]
	// Kubernetes and Kueue have a Workload too, so a kind of ours in another group is ours only if the group looks like a slip.
	_, mistyped := closest(group, []string{v1alpha1.GroupVersion.Group, "podstead"})
	switch {
	case group != v1alpha1.GroupVersion.Group && (!known || !mistyped && strings.Contains(apiVersion, "/")):
		return Verdict{}
	case !known:
		kinds := slices.Sorted(maps.Keys(definitions()))
		return refused(Problem{UnknownKind, "kind", fmt.Sprintf("Podstead has no %.60q; %s", kind, Suggest(kind, kinds))})
	case apiVersion != v1alpha1.GroupVersion.String():
		return refused(Problem{UnknownKind, "apiVersion", fmt.Sprintf("%.60q has no %s; write %s", apiVersion, kind, v1alpha1.GroupVersion)})
	}

	stored, problems := compiled().admit(document, namespace)
	if stored == nil || kind != v1alpha1.WorkloadKind.Kind {
		return refused(problems...)
	}
	workload := Workload{Workload: &v1alpha1.Workload{}, Document: document}
	if err := decode(stored, workload.Workload); err != nil {
		return refused(append(problems, Problem{InvalidSpec, "spec", err.Error()})...)
	}
	workload.Templates = render.Templates(&workload.Spec)
	invalid := render.Validate(workload.Workload, workload.Templates)
	var unassignable *field.Error
	if workload.Instances, unassignable = instance.Assign(workload.Workload, instance.Past{}); unassignable != nil {
		invalid = append(invalid, unassignable)
	}
	for _, fault := range invalid {
		problem := Problem{InvalidSpec, fault.Field, Describe(fault)}
		if text, _ := fault.BadValue.(string); milliBytes.MatchString(text) && sizeField.MatchString(fault.Field) && document.textOf(fault.Field) == text {
			problem.Cause, problem.Message = BadQuantity, quantityAdvice("memory", text)
		}
		problems = append(problems, problem)
	}
	if len(invalid) > 0 {
		return refused(problems...)
	}
	return Verdict{Ours: true, Problems: firstOf(problems), Workload: &workload}
}

// JudgeChange applies the rules that compare a valid Workload with the one that it would replace.
func JudgeChange(from, to *v1alpha1.Workload) []Problem {
	before, err := runtime.DefaultUnstructuredConverter.ToUnstructured(from)
	utilruntime.Must(err)
	after, err := runtime.DefaultUnstructuredConverter.ToUnstructured(to)
	utilruntime.Must(err)
	var problems []Problem
	for _, refusal := range definitions()[v1alpha1.WorkloadKind.Kind]().brokenRules(after, before) {
		problems = append(problems, Problem{Immutable, refusal.Field, refusal.Detail})
	}
	return problems
}

// Prepare does, ahead of its first use, what every Workload's validation needs.
func Prepare() {
	go environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
	definitions()[v1alpha1.WorkloadKind.Kind]().rules.validator(map[string]any{"spec": nil})
}

func refused(problems ...Problem) Verdict { return Verdict{Ours: true, Problems: firstOf(problems)} }

func firstOf(problems []Problem) []Problem { return problems[:min(len(problems), MaxProblems+1)] }
