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
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/shared/parallel"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/instance"
)

// GCPercent suits a process that checks, as validation makes much garbage and keeps little.
const GCPercent = 400

// SoftMemoryLimit is where GCPercent gives way, as an input near its limits keeps much.
const SoftMemoryLimit = 1 << 30

// MaxErrors is the count at which a check goes on to no further object.
const MaxErrors = 1000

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
	// Jobs are apart, as scripts expect one placement for each template.
	Jobs []Placement `json:"jobs,omitempty"`

	// Checked counts the documents of Podstead's kinds.
	Checked int `json:"-"`
	// Together is nil unless it was asked for.
	Together *placement.Plan `json:"-"`
}

// A Placement says where the pods of one template may run, or the Jobs of one kind that are made from it.
type Placement struct {
	Workload      string            `json:"workload"`
	Template      string            `json:"template"`
	Job           v1alpha1.JobKind  `json:"job,omitempty"`
	Memory        resource.Quantity `json:"memory"`
	CPU           resource.Quantity `json:"cpu"`
	EligibleNodes []string          `json:"eligibleNodes"`
	// FreeNodes is nil unless the running pods are known.
	FreeNodes []string `json:"freeNodes,omitzero"`

	namespace string
	verdict   placement.Verdict
	// storage is the size of an instance's volumes. No node says how much it has for them.
	storage resource.Quantity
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
	workload *input.Workload
	findings []Finding
	// counts has the findings of each severity, and said their messages.
	counts map[Severity]int
	said   sets.Set[string]
	// nameLine is 0 until it is needed.
	nameLine         int
	placements, jobs []Placement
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
	relatedObjects, err := newRelatedObjects(request)
	if err != nil {
		return Report{}, err
	}
	var subjects []*subject
	found := 0
	for batch := range slices.Chunk(request.Documents, input.Batch) {
		for _, s := range parallel.Map(batch, func(document input.Document) *subject { return checkAlone(document, request, relatedObjects) }) {
			subjects, found = append(subjects, s), found+min(s.counts[Error], input.MaxProblems)
		}
		if found >= MaxErrors {
			break
		}
	}
	checkDuplicates(subjects, request.Namespace)
	checkNames(subjects, relatedObjects)

	report := Report{Findings: []Finding{}, Placements: []Placement{}}
	if request.Together && len(subjects) == len(request.Documents) {
		if report.Together, err = checkTogether(ctx, subjects, request.Inventory); err != nil {
			return Report{}, err
		}
	}
	listed := 0
	for i, s := range subjects {
		slices.SortFunc(s.findings, func(a, b Finding) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
		})
		for _, severity := range []Severity{Error, Warning, Info} {
			if s.counts[severity] > input.MaxProblems {
				s.add(CodeTruncated, "", fmt.Sprintf("only %d of its findings of severity %s are listed", input.MaxProblems, severity))
			}
		}
		listed += min(s.counts[Error], input.MaxProblems)
		left := len(request.Documents) - i - 1
		if listed >= MaxErrors && left > 0 {
			s.add(CodeTruncated, "", fmt.Sprintf("stopped after %d errors, with %s still to check; mend these first", listed, plural(left, "object")))
		}
		report.Findings = append(report.Findings, s.findings...)
		report.Placements, report.Jobs = append(report.Placements, s.placements...), append(report.Jobs, s.jobs...)
		if s.ours {
			report.Checked++
		}
		if listed >= MaxErrors {
			break
		}
	}
	return report, nil
}

func checkAlone(document input.Document, request Request, relatedObjects relatedObjects) *subject {
	verdict := input.Judge(document, request.Namespace)
	s := &subject{document: document, ours: verdict.Ours, workload: verdict.Workload, counts: map[Severity]int{}, said: sets.New[string]()}
	s.reportProblems(verdict.Problems)
	if s.workload == nil {
		return s
	}
	s.checkChange(relatedObjects.workloads[s.key()])
	s.checkShrinking(relatedObjects.workloads[s.key()], relatedObjects.claims)
	s.checkRestore(relatedObjects.workloads[s.key()], relatedObjects.claimsOf[s.key()], request.Existing.Pods)
	s.checkBackup()
	pod, containers := s.basePod()
	s.checkHardening(pod, containers)
	if s.allOnIllumos() {
		s.checkZonePorts(pod, containers)
	} else {
		s.checkPorts(pod, containers)
	}
	s.checkSizes(containers)
	s.checkBudget()
	s.checkReplication()
	s.checkZoneSpread()
	s.checkNodePorts()
	s.checkServices(relatedObjects.selectors)
	// The scheduler is never shown a pod that the API server refuses.
	if accepted := s.checkObjects(); !accepted {
		s.workload = nil
		return s
	}
	s.checkZones()
	if request.Inventory != nil {
		s.checkPlacement(request.Inventory)
	}
	return s
}

func (s *subject) key() types.NamespacedName {
	return types.NamespacedName{Namespace: s.workload.Namespace, Name: s.workload.Name}
}

// report adds a finding about a field, or about the whole document if the path is empty.
func (s *subject) report(code Code, path, format string, args ...any) {
	message := input.Problem{Field: path, Message: fmt.Sprintf(format, args...)}.String()
	// Each template repeats the faults that it inherits.
	if s.said.Has(message) {
		return
	}
	if s.counts[code.Severity()]++; s.counts[code.Severity()] <= input.MaxProblems {
		s.said.Insert(message)
		s.add(code, path, message)
	}
}

func (s *subject) add(code Code, path, message string) {
	finding := Finding{
		Code:     code,
		Severity: code.Severity(),
		// No longer name is valid.
		Workload: fmt.Sprintf("%.253s", s.document.Object.GetName()),
		Message:  message,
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
	// A restore that is done needs no room.
	s.workload.Status.Backup.Restore.Phase = live.Status.Backup.Restore.Phase
	recorded := instance.FromStatus(live)
	kept, fault := instance.Assign(s.workload.Workload, instance.Past{Offline: recorded.Offline, Assigned: recorded.Wanted})
	if fault != nil {
		s.report(CodeInvalidSpec, fault.Field, "%s", input.Describe(fault))
	} else if len(problems) == 0 {
		s.workload.Instances = kept
	}
}
