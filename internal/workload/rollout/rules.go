package rollout

import (
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/advance"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/objects"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/order"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/replication"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// rules are the whole policy, in order. A new rule is a file in its stage's package, and a line here.
type rules struct {
	detectors   diff.Detectors
	comparators []order.Comparator
	// gates are made anew for each pass, since some count what it has allowed.
	gates   func(changes []diff.Change) []admit.Gate
	hooks   advance.Hooks
	routine []func(*observe.State) plan.Output
}

func policy() rules {
	return rules{
		detectors: diff.Detectors{
			Lifecycle: []diff.Detector{diff.MissingPod, diff.EndedPod, diff.SurplusPod},
			Updates:   []diff.Detector{diff.Revision, diff.RequestedRestarts, diff.Rotations, diff.UncertifiedService, diff.Expiry, diff.FailedRestart, diff.FailedResize, diff.RequestedRebuild, diff.LeftMember},
			Fallbacks: []diff.Fallback{diff.WithoutRevision, diff.OverdueOnly, diff.OverdueInPlace, diff.SidecarsOnly, diff.OverdueSidecarsOnly},
		},
		comparators: []order.Comparator{
			order.ByKind, order.DrainingFirst, order.BrokenFirst, order.ByZone, order.LeaderLast,
			order.RewrittenFirst, order.EarliestDeadline, order.ByOrdinal,
		},
		gates: func(changes []diff.Change) []admit.Gate {
			return []admit.Gate{
				// Could it cost data?
				admit.SupersededClaims{}, admit.DeletedClaims{}, admit.StartOrder{}, admit.ClaimsRecorded{}, admit.Restore{}, admit.ClaimsFilled{}, admit.DataFits{},
				// Is it the operator's to do now?
				admit.Manual{}, &admit.Window{}, admit.RestartInProgress{}, admit.RenewalOnly{},
				// Could what follows run?
				admit.SuccessorHasContent{}, admit.SuccessorHasVolumes{}, &admit.SuccessorHasNode{},
				// Has it shown that it works?
				admit.ContentWorks{}, &admit.SidecarsTakeTurns{}, &admit.RevisionWorks{Changes: changes}, &admit.Canary{}, admit.SuccessorGetsContent{},
				// Is it this instance's turn?
				admit.RolesKnown{}, admit.LeaderLast{Changes: changes}, &admit.OneMemberAtATime{}, &admit.OneZoneAtATime{Changes: changes}, admit.BackupInProgress{},
				// Can the service spare the instance?
				&admit.MaxUnavailable{}, &admit.OneRenewalAtATime{}, &admit.EnoughRemain{}, admit.Backoff{}, &admit.DisruptionBudget{},
			}
		},
		hooks: advance.Hooks{
			Prepare: []advance.Hook{advance.AwaitSwitchover, advance.Leave},
			Drain:   []advance.Hook{advance.CloseGate, advance.AwaitDrain},
			Apply:   []advance.Hook{advance.CreatePod, advance.DeletePod, advance.EvictPod, advance.DeliverContent, advance.PatchPod},
			Sync: []advance.Hook{
				advance.LabelRole, advance.Adopt, advance.RouteFollower, advance.Route, advance.OpenGate,
				advance.LabelLeaderForBudget, advance.LabelForBudget, advance.RestoreDependencies, advance.Switchover,
				advance.FinishResize, advance.RestoreImage, advance.PlaceholderImage, advance.FinishRenewal, advance.ForgetRefusals, advance.Reload, advance.ResumeDelivery,
			},
		},
		routine: []func(*observe.State) plan.Output{
			objects.History, objects.Services, objects.Budget, objects.LeaderBudget, objects.Claims, objects.StrayEndpoints,
			replication.Members, replication.Rebuilds, replication.SurplusNeeded, replication.InheritedRoles, rotate.Prepare, rotate.UnusedSecrets,
		},
	}
}
