package check

import (
	"context"
	"fmt"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check/placement"
)

func (s *subject) checkPlacement(inventory *placement.Inventory) {
	for _, verdict := range inventory.Place(s.workload.Workload) {
		s.placements = append(s.placements, Placement{
			Workload: s.workload.Name, Template: verdict.Template, Memory: verdict.Memory, CPU: verdict.CPU,
			EligibleNodes: verdict.Eligible, FreeNodes: verdict.Free, namespace: s.workload.Namespace, verdict: verdict,
		})
		s.checkSystem(inventory, verdict)
		switch {
		case len(verdict.Eligible) == 0:
			s.report(CodePlacementUnsatisfiable, templatePath(verdict.Template), "%s", verdict.Summary())
		case verdict.Free != nil && len(verdict.Free) == 0 && verdict.Instances > 0:
			full := verdict.FullNodes()[0]
			s.report(CodeNoRoomNow, templatePath(verdict.Template),
				"no eligible node has room now (%s: %s); free some, add a node, or ask for less", full.Node, full)
		}
	}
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
		subjectOf[unplaced.Workload].report(CodePlacementTogether, templatePath(unplaced.Template), "%s", unplaced)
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
