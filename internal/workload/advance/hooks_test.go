package advance_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/advance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

// row is about a Workload with one instance, whose change has passed every gate but the disruption budget.
type row struct {
	name, spec string
	given      f.Given
	// want is the task with which the hook ends the pod's turn, or one of the constants below.
	want string
}

const (
	passes = "passes"
	waits  = "waits"
	// andPasses follows a task that leaves the pod to the next hook.
	andPasses = ", and passes"
)

func check(t *testing.T, hook advance.Hook, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			s := f.State(t, one+r.spec, r.given)
			op := operation(s)
			f.Unchanged(t, op)
			out, done := hook(s, op)
			got := strings.Join(describe(out), " | ")
			if done {
				got = strings.TrimPrefix(got+andPasses, ", and ")
			}
			if got = cmp.Or(got, waits); got != r.want {
				t.Errorf("\n got %s\nwant %s", got, r.want)
			}
		})
	}
}

func operation(s *observe.State) *advance.Operation {
	op := &advance.Operation{}
	op.Instance = slices.Concat(s.Wanted, s.Surplus)[0]
	if decisions := admit.Admit(s, f.Changes(s), []admit.Gate{&admit.DisruptionBudget{}}); len(decisions) > 0 {
		op.Decision = decisions[0]
	}
	return op
}

const (
	one      = `replicas: 1,`
	start    = `"2030-01-01T00:00:00Z"`
	reloaded = `grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: reload}}],`
)

var (
	newImage, newSidecar, newArgs = f.Edit(f.NewImage), f.Edit(f.NewSidecarImage), f.Edit(f.NewArgs)

	lost, drain, minute = f.Remove(f.Pod, "w-0"), f.Drain("w-0"), f.After(time.Minute)
	orphaned            = f.Patch(f.Pod, "w-0", `metadata: {ownerReferences: []}`)
	unbudgeted          = f.Label("w-0", v1alpha1.LabelBudgeted, "false")
	unrouted            = f.Label("w-0", v1alpha1.LabelRouted, "false")
)

func refused(step record.OptionalStep) f.Step {
	return f.Record("w-0", `refusedSteps: {`+string(step)+`: `+start+`}`)
}

func TestCloseGate(t *testing.T) {
	const closes = "update the status of w-0 (gate False: Draining)"
	check(t, advance.CloseGate, []row{
		{"a restart", ``, f.Given{newImage}, "fresh: try update w-0 (main=app:2, revision, +restarts, +revisedAt); " + closes},
		{"a replacement under a budget", f.Budget, f.Given{newArgs}, "fresh: try create w-0; try evict w-0; update the status of budget w (+w-0, 0 allowed); " + closes},
		{"a removal", ``, f.Given{f.Edit(`replicas: 0`)}, "fresh: try evict w-0; " + closes},
		{"an expired credential", f.Token + `rollout: {inPlace: false}`, f.Given{f.After(f.Expired)}, "fresh: try create w-0; try evict w-0; update the status of w-0 (gate False: CredentialExpired)"},
		{"closed already", ``, f.Given{newImage, drain}, passes},
		{"a broken pod", ``, f.Given{newImage, f.Unready("w-0")}, passes},
		{"a sidecar's restart", ``, f.Given{newSidecar}, passes},
		{"no drainSeconds and no budget", `rollout: {drainSeconds: 0}`, f.Given{newImage}, passes},
		{"an eviction under another's budget", ``, f.Given{f.ForeignBudget(0), newArgs}, passes},
		{"an eviction after the drain was refused", ``, f.Given{newArgs, refused(record.StepDrain)}, passes},
	})
}

func TestAwaitDrain(t *testing.T) {
	check(t, advance.AwaitDrain, []row{
		{"within drainSeconds", ``, f.Given{newImage, drain, f.Sync, f.After(2 * time.Second)}, waits},
		{"past drainSeconds", ``, f.Given{newImage, drain, f.Sync, f.After(3 * time.Second)}, passes},
		{"the node has not seen the gate", ``, f.Given{newImage, drain, f.After(11 * time.Second)}, waits},
		{"the node has had its time", ``, f.Given{newImage, drain, f.After(12 * time.Second)}, passes},
		{"a pod with no gate is still routed", ``, f.Given{f.Patch(f.Pod, "w-0", `spec: {readinessGates: null}`), newImage, drain, minute}, waits},
		{"there is no drain", ``, f.Given{newImage}, passes},
	})
}

func TestCreatePod(t *testing.T) {
	check(t, advance.CreatePod, []row{
		{"what it needs is there", f.Password, f.Given{lost}, "create w-0"},
		{"claims and Secrets come first", f.Password, f.Given{lost, f.Remove(f.Claim, "data-w-0"), f.Remove(f.Secret, "w-0.main.g")},
			"create PersistentVolumeClaim data-w-0; create Secret w-0.main.g; create w-0"},
		{"its Secret is out of date", f.Password, f.Given{lost, f.ChangeSecret}, "fresh: update Secret w-0.main.g; create w-0"},
		{"on another revision", `rollout: {manual: true}`, f.Given{lost, newImage}, "fresh: create w-0"},
		{"a replacement", ``, f.Given{newArgs}, passes},
	})
}

func TestDeletePod(t *testing.T) {
	check(t, advance.DeletePod, []row{
		{"with a claim", ``, f.Given{f.Fail("w-0")}, "fresh: delete w-0"},
		{"with none", `volumes: null`, f.Given{f.Fail("w-0")}, "delete w-0"},
		{"a replacement", ``, f.Given{newArgs}, passes},
	})
}

func TestEvictPod(t *testing.T) {
	check(t, advance.EvictPod, []row{
		{"a replacement", ``, f.Given{newArgs}, "fresh: try create w-0; evict w-0"},
		{"a removal", ``, f.Given{f.Edit(`replicas: 0`)}, "fresh: evict w-0"},
		{"a drained pod leaves our budget first", f.Budget, f.Given{newArgs, drain}, "fresh: try create w-0; update w-0 (budgeted=false); evict w-0"},
		{"overdue under another's budget", f.Token + `rollout: {inPlace: false}`, f.Given{f.ForeignBudget(1), f.After(f.Overdue), drain}, "fresh: try create w-0; update w-0 (budgeted=false); evict w-0"},
		{"expired under another's budget", f.Token + `rollout: {inPlace: false}`, f.Given{f.ForeignBudget(1), f.After(f.Expired), drain}, "fresh: try create w-0; delete w-0"},
		{"a restart", ``, f.Given{newImage}, passes},
	})
}

func TestDeliverContent(t *testing.T) {
	check(t, advance.DeliverContent, []row{
		{"the Secret is written", f.Password, f.Given{f.ChangeSecret, minute}, "fresh: update Secret w-0.main.g"},
		{"the delivery is recorded", f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageNone)}, "update w-0 (+grants)"},
		{"the files are read back", f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageReading), minute}, "run a command in w-0"},
		{"the node is given time", f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageSettling)}, waits},
		{"it has arrived", f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageArrived)}, passes},
		{"a restart with no new content", f.Password, f.Given{newImage}, passes},
	})
}

func TestPatchPod(t *testing.T) {
	check(t, advance.PatchPod, []row{
		{"metadata", ``, f.Given{f.Edit(f.NewLabel)}, "update w-0 (a=b, revision)"},
		{"main leaves the budget as it restarts", f.Budget, f.Given{newImage}, "fresh: update w-0 (main=app:2, budgeted=false, revision, +restarts, +revisedAt)"},
		{"a sidecar restarts behind a manual endpoint", ``, f.Given{newSidecar},
			"fresh: create EndpointSlice w-0.pinned; update w-0 (side=side:2, revision, routed=false, +availableAs, +restarts, +revisedAt)"},
		{"a resize is tried, and recorded", ``, f.Given{f.Edit(f.MoreMemory)}, "fresh: try resize w-0 (main=2Gi); update w-0 (revision, +availableAs, +resizingSince, +revisedAt)"},
		{"a renewal", f.Token, f.Given{f.After(f.RenewalDue), f.Rewrite("w-0", record.StageArrived)}, "fresh: update w-0 (main=repository:restart-1, +grants, +renewingSince, +restarts)"},
		{"a replacement", ``, f.Given{newArgs}, passes},
	})
}

func TestAdopt(t *testing.T) {
	check(t, advance.Adopt, []row{
		{"no controller", ``, f.Given{orphaned}, "fresh: update w-0 (owner)"},
		{"terminating", ``, f.Given{orphaned, f.Terminating(f.Pod, "w-0")}, passes},
		{"ours", ``, nil, passes},
	})
}

func TestRoute(t *testing.T) {
	crash := f.Crash("w-0", "side")
	endpoint := f.Add(func(s *observe.State) model.Object {
		out, _ := advance.Route(s, operation(s))
		return out.Tasks[0].Steps[0].Object
	})
	check(t, advance.Route, []row{
		{"at rest", ``, nil, passes},
		{"a sidecar is down", ``, f.Given{crash}, "create EndpointSlice w-0.pinned; update w-0 (routed=false, +availableAs)"},
		{"manual endpoints are refused", ``, f.Given{crash, refused(record.StepManualEndpoint)}, passes},
		{"the sidecar has only just come back", ``, f.Given{crash, endpoint, unrouted, f.Sync, f.After(59 * time.Second)}, passes},
		{"it has run for a minute", ``, f.Given{crash, endpoint, unrouted, f.Sync, minute}, "update w-0 (routed=true)"},
		{"Kubernetes lists the pod again", ``, f.Given{crash, endpoint, f.Sync, minute}, "delete EndpointSlice w-0.pinned"},
		{"main fails too", ``, f.Given{crash, endpoint, unrouted, f.Unready("w-0")}, "delete EndpointSlice w-0.pinned"},
		{"a drain", ``, f.Given{drain}, passes},
		{"a drain that the Service would ignore", `service: {publishNotReadyAddresses: true}`, f.Given{drain}, "update w-0 (routed=false, +unroutedAt)"},
	})
}

func TestOpenGate(t *testing.T) {
	const opens = "update the status of w-0 (gate True: InService)"
	check(t, advance.OpenGate, []row{
		{"open already", ``, nil, passes},
		{"a new pod with no node", ``, f.Given{f.Unscheduled("w-0")}, passes},
		{"a new pod with one", ``, f.Given{f.Unscheduled("w-0"), f.Sync}, opens},
		{"drained for a change", ``, f.Given{newImage, drain}, passes},
		{"the change was taken back", f.Budget, f.Given{drain, f.Sync}, "update the status of budget w (-w-0); " + opens},
		{"before the node had noticed", f.Budget, f.Given{drain}, opens + "; update the status of budget w (-w-0)"},
		{"main has yet to stop", ``, f.Given{drain, f.Restart("w-0", "main", "app:restart")}, passes},
		{"main has restarted", ``, f.Given{drain, f.Restart("w-0", "main", "app:restart"), f.Sync}, opens},
	})
}

func TestLabelForBudget(t *testing.T) {
	check(t, advance.LabelForBudget, []row{
		{"it serves again", f.Budget, f.Given{unbudgeted}, "update w-0 (budgeted=true)"},
		{"and the budget still lists it", f.Budget, f.Given{f.BudgetsLag, unbudgeted, f.Patch(f.PDB, "w", `status: {disruptedPods: {w-0: `+start+`}}`)}, "update the status of budget w (-w-0); update w-0 (budgeted=true)"},
		{"it does not yet", f.Budget, f.Given{unbudgeted, f.Unready("w-0")}, passes},
		{"it has broken", f.Budget, f.Given{f.Unready("w-0")}, "update w-0 (budgeted=false)"},
		{"only a sidecar has", f.Budget, f.Given{f.Crash("w-0", "side")}, passes},
		{"drained, but still Ready", f.Budget, f.Given{drain}, passes},
		{"there is no budget", ``, f.Given{f.Unready("w-0")}, passes},
	})
}

func TestRestoreDependencies(t *testing.T) {
	noClaim := f.Remove(f.Claim, "data-w-0")
	check(t, advance.RestoreDependencies, []row{
		{"nothing is missing", f.Password, f.Given{f.Unscheduled("w-0")}, passes},
		{"a Secret", f.Password, f.Given{f.Remove(f.Secret, "w-0.main.g")}, "create Secret w-0.main.g" + andPasses},
		{"the claim of a pod with no node", ``, f.Given{f.Unscheduled("w-0"), noClaim}, "create PersistentVolumeClaim data-w-0" + andPasses},
		{"the claim of a pod that runs", ``, f.Given{noClaim}, passes},
		{"a claim that a backup may bring", ``, f.Given{f.Unscheduled("w-0"), noClaim, f.FromBackup(f.Pod, "w-0")}, passes},
	})
}

func TestFinishResize(t *testing.T) {
	resizing, small := f.Record("w-0", `resizingSince: `+start), f.Patch(f.Pod, "w-0", `spec: {containers: [{resources: {limits: {memory: 512Mi}}}, {}]}`)
	check(t, advance.FinishResize, []row{
		{"it is yet to be asked for", ``, f.Given{resizing, small}, "resize w-0 (main=1Gi)"},
		{"the node is at work", ``, f.Given{resizing, f.Condition("w-0", corev1.PodResizeInProgress, corev1.ConditionTrue, "")}, passes},
		{"it is done", ``, f.Given{resizing}, "update w-0 (-resizingSince)"},
		{"a newer revision supersedes it", ``, f.Given{resizing, small, f.Edit(f.MoreMemory)}, passes},
		{"somebody else resized the pod", ``, f.Given{small}, passes},
	})
}

func TestRestoreImage(t *testing.T) {
	check(t, advance.RestoreImage, []row{
		{"the digest cannot be pulled", ``, f.Given{f.Restart("w-0", "main", "missing:restart-1@sha256:0"), f.Sync}, "update w-0 (main=app:1, +restarts)"},
		{"it can", ``, f.Given{f.Restart("w-0", "main", "app:restart-1@sha256:0"), f.Sync}, passes},
		{"the image is not a restart's", ``, f.Given{f.Restart("w-0", "main", "app:missing"), f.Sync}, passes},
	})
}

func TestPlaceholderImage(t *testing.T) {
	const unpullable = `sidecars: [{image: "side:missing"}],`
	pause := f.Patch(f.Node, "node-0", `status: {images: [{names: ["k8s/pause:3"]}]}`)
	running := f.Given{f.Restart("w-0", "side", "k8s/pause:3"), f.Record("w-0", `restarts: {side: {at: `+start+`, standIn: true}}`)}
	check(t, advance.PlaceholderImage, []row{
		{"the node's pause image", unpullable + f.Budget, f.Given{pause}, "update w-0 (side=k8s/pause:3, +restarts)"},
		{"failing that, main's", unpullable + f.Budget, nil, "update w-0 (side=repository, +restarts)"},
		{"but not beside credentials", `sidecars: [{image: "side:missing", ` + f.Password + `}],` + f.Budget, nil, passes},
		{"there is no budget to come under", unpullable, f.Given{pause}, passes},
		{"it has yet to run", unpullable + f.Budget, running, passes},
		{"it has run", unpullable + f.Budget, append(running, f.Sync), "update w-0 (side=side:missing, +restarts)"},
		{"but a claim is being deleted", unpullable + f.Budget, append(running, f.Sync, f.Terminating(f.Claim, "data-w-0")), passes},
	})
}

func TestFinishRenewal(t *testing.T) {
	renewing := f.Record("w-0", `renewingSince: `+start)
	check(t, advance.FinishRenewal, []row{
		{"available again", ``, f.Given{renewing}, "update w-0 (-renewingSince)"},
		{"not yet", ``, f.Given{renewing, f.Unready("w-0")}, passes},
		{"there was none", ``, nil, passes},
	})
}

func TestForgetRefusals(t *testing.T) {
	check(t, advance.ForgetRefusals, []row{
		{"after a minute", ``, f.Given{refused(record.StepDrain), minute}, "update w-0 (-refusedSteps)"},
		{"before that", ``, f.Given{refused(record.StepDrain), f.After(59 * time.Second)}, passes},
		{"a change still relies on it", ``, f.Given{refused(record.StepDrain), minute, newArgs}, passes},
		{"with a sidecar down it asks first", ``, f.Given{refused(record.StepManualEndpoint), minute, f.Crash("w-0", "side")}, "try create EndpointSlice w-0.pinned; update w-0 (-refusedSteps)"},
	})
}

func TestReload(t *testing.T) {
	check(t, advance.Reload, []row{
		{"the Secret is written", reloaded, f.Given{f.ChangeSecret}, "fresh: update Secret w-0.main.g"},
		{"it has arrived", reloaded, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageArrived)}, "update w-0 (+grants)"},
		{"it takes a restart", f.Password, f.Given{f.ChangeSecret, minute}, passes},
		{"the pod is drained", reloaded, f.Given{f.ChangeSecret, drain}, passes},
		{"a revision in place goes first", reloaded, f.Given{f.ChangeSecret, newImage}, passes},
	})
}

// The first step of a hook that the cluster may refuse says what to record in its place.
func TestIfRefused(t *testing.T) {
	inPlace := func(op *advance.Operation, r *record.Pod) bool { return r.Refused == op.Target.Revision }
	without := func(step record.OptionalStep) func(*advance.Operation, *record.Pod) bool {
		return func(_ *advance.Operation, r *record.Pod) bool { return r.RefusedSteps[step].Time.Equal(f.Start) }
	}
	for _, r := range []struct {
		name     string
		hook     advance.Hook
		given    f.Step
		recorded func(*advance.Operation, *record.Pod) bool
	}{
		{"a restart", advance.PatchPod, newImage, inPlace},
		{"its dry run", advance.CloseGate, newImage, inPlace},
		{"a drain", advance.CloseGate, newArgs, without(record.StepDrain)},
		{"a manual endpoint", advance.Route, f.Crash("w-0", "side"), without(record.StepManualEndpoint)},
	} {
		t.Run(r.name, func(t *testing.T) {
			s := f.State(t, one, f.Given{r.given})
			op := operation(s)
			out, _ := r.hook(s, op)
			steps := out.Tasks[0].Steps
			i := slices.IndexFunc(steps, func(step plan.Step) bool { return step.IfRefused != nil })
			if i < 0 {
				t.Fatalf("no step of %s has a way on", describe(out))
			}
			if got := record.Of(steps[i].IfRefused.Object.(*corev1.Pod)); !r.recorded(op, &got) {
				t.Errorf("it records %+v", got)
			}
		})
	}
}
