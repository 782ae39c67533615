package rollout

import (
	"bytes"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/order"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
)

// steps puts the changes through the order stage, and adds the commands that go with each. It changes who leads in the state.
// restored are the instances whose claims are about to be filled.
func steps(s *observe.State, changes []diff.Change, restored []string) (all []Step) {
	if s.Replication.Leader == nil && !s.HasMembers() && !s.Policy.ByZone {
		return nil
	}
	// A request does not wait for a rollout, and decides which instance that takes last.
	if asked := replication.Asked(s); asked.Why != "" {
		step := handover(s, asked.To, nil)
		all, s.Replication.Leading = append(all, step), s.PodOf[step.To]
	}
	for _, m := range s.Workload.Status.Members {
		if !s.PodOf[m.Name].Live() {
			all = append(all, leave(s, m.Name)...)
		}
	}
	renewed := sets.New[string]()
	for _, c := range order.Order(s, changes, policy().comparators) {
		of := c.Instance
		if c.Kind != diff.Create && s.Leads(of.Pod) && c.NeedsDrain() && !s.Alone(of.Pod) {
			all = append(all, handover(s, "", renewed))
		}
		if c.Kind == diff.Remove {
			all = append(all, leave(s, of.Name)...)
		}
		switch {
		case of.Rebuild:
			all = append(append(all, Step{Action: ActionRebuild, Instance: of.Name}), join(s, of)...)
		case c.Kind == diff.Create && len(restored) > 0 && !slices.Contains(restored, of.Name) && len(s.Replication.Join) > 0:
			all = append(all, Step{Action: ActionJoin, Instance: of.Name}, Step{Action: ActionCreate, Instance: of.Name})
		case c.Kind == diff.Create:
			all = append(append(all, join(s, of)...), Step{Action: ActionCreate, Instance: of.Name})
		case c.Interrupts():
			all = append(all, Step{Action: actions[c.Kind], Instance: of.Name})
		default:
			continue
		}
		renewed.Insert(of.Name)
	}
	return all
}

// handover expects the instances that earlier steps have started to have caught up by then.
func handover(s *observe.State, to string, renewed sets.Set[string]) Step {
	step := Step{Action: ActionSwitchover, Instance: s.Replication.Leading.Name, To: to}
	if len(s.Replication.Switchover) == 0 {
		step.Action = ActionFailover
		return step
	}
	candidates := s.Candidates()
	i := slices.IndexFunc(s.Wanted, func(each *observe.InstanceState) bool {
		fit := slices.Contains(candidates, each) || renewed.Has(each.Name) && (each.Pod == nil || !s.LeavingNode(each.Pod))
		return fit && each.Name != step.Instance
	})
	if to == "" && i >= 0 {
		step.To = s.Wanted[i].Name
	}
	return step
}

func leave(s *observe.State, name string) []Step {
	// Until the operator has seen replication.leave, the status lists no members.
	unlisted := len(s.Workload.Status.Members) == 0 && len(s.Wanted) > 0
	if len(s.Replication.Leave) == 0 || !unlisted && !replication.MustLeave(s, name) {
		return nil
	}
	return []Step{{Action: ActionLeave, Instance: name}}
}

func join(s *observe.State, of *observe.InstanceState) []Step {
	exists := func(each *observe.InstanceState) bool { return each.Pod != nil || len(s.ClaimsOf[each.Name]) > 0 }
	phase, founded := s.Member(of.Name).Phase, slices.ContainsFunc(slices.Concat(s.Wanted, s.Surplus), exists)
	if len(s.Replication.Join) == 0 || !of.Rebuild && phase != v1alpha1.MemberJoining && (phase != "" || !founded || exists(of)) {
		return nil
	}
	return []Step{{Action: ActionJoin, Instance: of.Name}}
}

// preparations are the runs of rotation.prepare that the edits, or a change of a grant's source, call for.
func preparations(s *observe.State, live *v1alpha1.Workload, edits SourceEdits) (all []Step) {
	if live == nil || len(s.PodOf) == 0 {
		return nil
	}
	for _, granted := range s.PreparedGrants() {
		ref, key := grant.SourceOf(granted), string(granted.Prepare().Key)
		before, existed := edits.Before.Sources[ref]
		value, hasKey := edits.After.Sources[ref].Data[key]
		moved := slices.ContainsFunc(render.Templates(&live.Spec)[""].Grants(), func(old render.Granted) bool {
			return old.ID() == granted.ID() && grant.SourceOf(old) != ref
		})
		if uncertain := moved || edits.Unknown.Has(ref); uncertain || existed && hasKey && !bytes.Equal(before.Data[key], value) {
			all = append(all, Step{Action: ActionPrepare, Container: granted.Container, Grant: granted.Name, Uncertain: uncertain})
		}
	}
	return all
}
