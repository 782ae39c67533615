package check

import (
	"context"
	"fmt"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check/placement"
)

func (s *subject) checkPlacement(inventory *placement.Inventory) {
	// A Job would only repeat why its template's instances have no node.
	troubled := map[string]bool{}
	for _, verdict := range inventory.Place(s.workload.Workload) {
		placed := s.placementOf(verdict)
		if template := s.workload.Templates[verdict.Template]; template != nil {
			for _, volume := range template.Volumes {
				placed.storage.Add(volume.Size)
			}
		}
		s.placements = append(s.placements, placed)
		s.checkSystem(inventory, verdict)
		troubled[verdict.Template] = !s.checkRoom(verdict, templatePath(verdict.Template), "")
	}
	for _, verdict := range inventory.PlaceJobs(s.workload.Workload) {
		if s.jobs = append(s.jobs, s.placementOf(verdict)); !troubled[verdict.Template] {
			s.checkRoom(verdict, backupPath, "for the "+jobTitle(verdict)+", ")
		}
	}
}

func (s *subject) placementOf(verdict placement.Verdict) Placement {
	return Placement{
		Workload: s.workload.Name, Template: verdict.Template, Job: verdict.Job, Memory: verdict.Memory, CPU: verdict.CPU,
		EligibleNodes: verdict.Eligible, FreeNodes: verdict.Free, namespace: s.workload.Namespace, verdict: verdict,
	}
}

// checkRoom reports whether there is nothing to say. Its messages begin with lead.
func (s *subject) checkRoom(verdict placement.Verdict, path, lead string) bool {
	switch {
	case len(verdict.Eligible) == 0:
		s.report(CodePlacementUnsatisfiable, path, "%s%s", lead, verdict.Summary())
	case !verdict.LacksRoom():
		return true
	case verdict.Pinned:
		full := verdict.FullNodes()[0]
		s.report(CodeNoRoomNow, path, "%s%s has no room now (%s); free some, or ask for less", lead, full.Node, full)
	default:
		full := verdict.FullNodes()[0]
		s.report(CodeNoRoomNow, path, "%sno eligible node has room now (%s: %s); free some, add a node, or ask for less", lead, full.Node, full)
	}
	return false
}

func jobTitle(verdict placement.Verdict) string {
	title := string(verdict.Job) + " Job"
	if verdict.Template != "" {
		title += " of template " + verdict.Template
	}
	if verdict.Pinned {
		title += " beside its instance"
	}
	return title
}

func checkTogether(ctx context.Context, subjects []*subject, inventory *placement.Inventory) (*placement.Plan, error) {
	var workloads []*v1alpha1.Workload
	subjectOf := map[*v1alpha1.Workload]*subject{}
	for _, s := range subjects {
		if s.workload != nil {
			workloads, subjectOf[s.workload.Workload] = append(workloads, s.workload.Workload), s
		}
	}
	plan, err := inventory.Together(ctx, workloads)
	if err != nil {
		return nil, fmt.Errorf("placing the Workloads together: %w", err)
	}
	for _, unplaced := range plan.Unplaced {
		path := templatePath(unplaced.Template)
		if unplaced.Job != "" {
			path = backupPath
		}
		subjectOf[unplaced.Workload].report(CodePlacementTogether, path, "%s", unplaced)
	}
	if plan.Tight {
		subjectOf[workloads[0]].report(CodePlacementTight, "",
			"all instances fit only if nodes are filled one by one, which the scheduler does not do by default; add room, or pin the largest with placement")
	}
	return &plan, nil
}

// templatePath is where a template was written.
func templatePath(template string) string {
	if template == "" {
		return "spec"
	}
	return "spec.instances[" + template + "]"
}
