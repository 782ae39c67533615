package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/check/placement"
	"github.com/podstead/podstead/internal/input"
	"github.com/podstead/podstead/internal/instance"
	"github.com/podstead/podstead/internal/parallel"
)

// GCPercent suits a process that checks, as validation makes much garbage and keeps little.
const GCPercent = 400

// A Request is the documents to check, and what is known of where they are going.
type Request struct {
	Documents []input.Document
	// Namespace is for the documents that name none.
	Namespace string
	// Inventory is nil if placement is not to be checked.
	Inventory *placement.Inventory
	// Together asks whether all instances fit at once, and needs an Inventory.
	Together bool
	Existing Existing
}

// Existing is what a cluster holds already.
type Existing struct {
	Workloads []v1alpha1.Workload
	Services  []corev1.Service
	Pods      []corev1.Pod
	Claims    []corev1.PersistentVolumeClaim
	Budgets   []policyv1.PodDisruptionBudget
}

// A Report is the result of a check. Its findings are in the order of the input.
type Report struct {
	Findings   []Finding   `json:"findings"`
	Placements []Placement `json:"placements"`

	// Checked counts the documents of Podstead's kinds.
	Checked int `json:"-"`
	// Together is nil unless it was asked for.
	Together *placement.Plan `json:"-"`
}

// A Placement says where the pods of one template may run.
type Placement struct {
	Workload      string            `json:"workload"`
	Template      string            `json:"template"`
	Memory        resource.Quantity `json:"memory"`
	CPU           resource.Quantity `json:"cpu"`
	EligibleNodes []string          `json:"eligibleNodes"`
	// FreeNodes is nil unless the running pods are known.
	FreeNodes []string `json:"freeNodes,omitzero"`

	namespace string
	verdict   placement.Verdict
}

// Failed reports whether any finding calls for a change.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity != Info })
}

// subject is a document under check, and what has been found in it.
type subject struct {
	document input.Document
	ours     bool
	// workload is nil unless the document is a Workload that can be rendered.
	workload   *input.Workload
	findings   []Finding
	placements []Placement
}

var codeOfCause = map[input.Cause]Code{
	input.UnknownKind:   CodeUnknownKind,
	input.UnknownField:  CodeUnknownField,
	input.RepeatedField: CodeDuplicateField,
	input.BadQuantity:   CodeQuantity,
	input.BreaksSchema:  CodeSchema,
	input.InvalidSpec:   CodeInvalidSpec,
	input.Immutable:     CodeImmutable,
}

// Run checks each document by itself, and then all of them against each other. An error means that it could not.
func Run(ctx context.Context, request Request) (Report, error) {
	neighbours, err := newNeighbours(request)
	if err != nil {
		return Report{}, err
	}
	subjects := parallel.Map(request.Documents, func(document input.Document) *subject {
		verdict := input.Judge(document, request.Namespace)
		s := &subject{document: document, ours: verdict.Ours, workload: verdict.Workload}
		s.reportProblems(verdict.Problems)
		if s.workload != nil {
			s.checkChange(neighbours.workloads[s.key()])
			s.checkShrinking(neighbours.workloads[s.key()], neighbours.claims)
			pod, containers := s.basePod()
			s.checkHardening(pod, containers)
			if s.allInZones() {
				s.checkZonePorts(pod, containers)
			} else {
				s.checkPorts(pod, containers)
			}
			s.checkSizes(containers)
			s.checkBudget()
			s.checkNodePorts()
			s.checkServices(neighbours.selectors)
			// The scheduler is never shown a pod that the API server refuses.
			if accepted := s.checkObjects(); !accepted {
				s.workload = nil
				return s
			}
			s.checkZones()
			if request.Inventory != nil {
				s.checkPlacement(request.Inventory)
			}
		}
		return s
	})
	checkDuplicates(subjects, request.Namespace)
	checkNames(subjects, neighbours)

	report := Report{Findings: []Finding{}, Placements: []Placement{}}
	if request.Together {
		if report.Together, err = checkTogether(ctx, subjects, request.Inventory); err != nil {
			return Report{}, err
		}
	}
	for _, s := range subjects {
		slices.SortFunc(s.findings, func(a, b Finding) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
		})
		// Each template repeats the faults that it inherits.
		report.Findings = append(report.Findings, slices.Compact(s.findings)...)
		report.Placements = append(report.Placements, s.placements...)
		if s.ours {
			report.Checked++
		}
	}
	return report, nil
}

func (s *subject) key() types.NamespacedName {
	return types.NamespacedName{Namespace: s.workload.Namespace, Name: s.workload.Name}
}

// report adds a finding about a field, or about the whole document if the path is empty.
func (s *subject) report(code Code, path, format string, args ...any) {
	finding := Finding{
		Code:     code,
		Severity: code.Severity(),
		Workload: s.document.Object.GetName(),
		Message:  input.Problem{Field: path, Message: fmt.Sprintf(format, args...)}.String(),
		File:     s.document.File,
		Line:     s.document.LineOf(path),
	}
	if kind := s.document.Object.GetKind(); kind == v1alpha1.SecretClassKind.Kind {
		finding.Workload, finding.Message = "", kind+" "+finding.Workload+": "+finding.Message
	}
	s.findings = append(s.findings, finding)
}

func (s *subject) reportProblems(problems []input.Problem) {
	for _, problem := range problems {
		s.report(codeOfCause[problem.Cause], problem.Field, "%s", problem.Message)
	}
}

// checkChange treats the Workload as an edit of the one that the cluster has, whose instances it keeps.
func (s *subject) checkChange(live *v1alpha1.Workload) {
	if live == nil {
		return
	}
	problems := input.JudgeChange(live, s.workload.Workload)
	s.reportProblems(problems)
	recorded := instance.FromStatus(live)
	kept, fault := instance.Assign(s.workload.Workload, instance.Past{Offline: recorded.Offline, Assigned: recorded.Wanted})
	if fault != nil {
		s.report(CodeInvalidSpec, fault.Field, "%s", input.Describe(fault))
	} else if len(problems) == 0 {
		s.workload.Instances = kept
	}
}
