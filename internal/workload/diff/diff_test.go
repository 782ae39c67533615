package diff_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// change is what the tables say of a diff.Change.
type change struct {
	Kind     diff.Kind
	Restarts []string
	Why      string

	Revises, Resizes, Overdue, Expired, Urgent bool
}

func summary(c diff.Change) change {
	if c.Kind == diff.None {
		return change{}
	}
	return change{c.Kind, slices.Sorted(maps.Keys(c.Images)), c.Why(), c.Revises, c.Resizes, !c.Deadline.IsZero(), c.Expired, c.Urgent}
}

// row is about a Workload with one instance.
type row struct {
	name, spec string
	given      f.Given
	want       change
}

func check(t *testing.T, find func(*observe.State) diff.Change, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			if differs := cmp.Diff(r.want, summary(find(f.State(t, `replicas: 1,`+r.spec, r.given)))); differs != "" {
				t.Errorf("-want +got:\n%s", differs)
			}
		})
	}
}

func lifecycle(detect diff.Detector) func(*observe.State) diff.Change {
	return func(s *observe.State) diff.Change {
		of := slices.Concat(s.Wanted, s.Surplus)[0]
		return detect(s, diff.Change{Instance: of, Target: of.Target})
	}
}

func update(detectors ...diff.Detector) func(*observe.State) diff.Change {
	return func(s *observe.State) diff.Change {
		return diff.Update(s, s.Wanted[0], s.Wanted[0].Target, detectors...)
	}
}

func fallback(part diff.Fallback) func(*observe.State) diff.Change {
	return func(s *observe.State) diff.Change { return part(s, update(updates...)(s), updates) }
}

var (
	updates = []diff.Detector{diff.Revision, diff.RequestedRestarts, diff.Rotations, diff.Expiry, diff.FailedRestart, diff.FailedResize}

	nothing          change
	main, side, both = []string{"main"}, []string{"side"}, []string{"main", "side"}
	quiet            = f.After(diff.QuietPeriod)
)

const (
	sidecarToken = `sidecars: [{` + f.Token + `}],`

	requested      = "a restart was asked for at 2030-01-01T00:00:00Z"
	rotated        = "grant g of main changed"
	expires        = "grant g of main expires at 2030-01-01T00:50:00Z"
	sidecarExpires = "grant g of side expires at 2030-01-01T00:50:00Z"
	annotated      = "its expiry annotation podstead.dev/expires-at.theirs passed at 2030-01-01T00:00:00Z"
)

func request(fields string) f.Step {
	return f.Edit(`restarts: [{at: "2030-01-01T00:00:00Z", ` + fields + `}]`)
}

func tolerating(what string) string {
	return `grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: ` + what + `}}],`
}

func TestMissingPod(t *testing.T) {
	check(t, lifecycle(diff.MissingPod), []row{
		{"gone", ``, f.Given{f.Remove(f.Pod, "w-0")}, change{Kind: diff.Create}},
		{"still terminating", ``, f.Given{f.Terminating(f.Pod, "w-0")}, nothing},
	})
}

func TestEndedPod(t *testing.T) {
	check(t, lifecycle(diff.EndedPod), []row{
		{"failed", ``, f.Given{f.Fail("w-0")}, change{Kind: diff.Delete}},
		{"failed and deleted already", ``, f.Given{f.Fail("w-0"), f.Terminating(f.Pod, "w-0")}, nothing},
		{"only a container has crashed", ``, f.Given{f.Crash("w-0", "main")}, nothing},
	})
}

func TestSurplusPod(t *testing.T) {
	check(t, lifecycle(diff.SurplusPod), []row{
		{"scaled away", ``, f.Given{f.Edit(`replicas: 0`)}, change{Kind: diff.Remove, Why: "it is no longer wanted, with replicas at 0"}},
		{"offline", ``, f.Given{f.Edit(`replicas: 0, offlineInstances: [w-0]`)}, change{Kind: diff.Remove, Why: "it is offline"}},
		{"terminating already", ``, f.Given{f.Edit(`replicas: 0`), f.Terminating(f.Pod, "w-0")}, nothing},
		{"wanted", ``, nil, nothing},
	})
}

func TestRevision(t *testing.T) {
	check(t, update(diff.Revision), []row{
		{"not part of the template", ``, f.Given{f.Edit(f.Budget)}, nothing},
		{"a label", ``, f.Given{f.Edit(f.NewLabel)}, change{Kind: diff.Patch, Revises: true, Why: `pod.labels["a"] changed`}},
		{"memory", ``, f.Given{f.Edit(f.MoreMemory)}, change{Kind: diff.Resize, Revises: true, Resizes: true, Why: "memory changed"}},
		{"an image", ``, f.Given{f.Edit(f.NewImage)}, change{Kind: diff.Restart, Restarts: main, Revises: true, Why: "image changed"}},
		{"an image and memory", ``, f.Given{f.Edit(f.NewImage + f.MoreMemory)}, change{Kind: diff.Restart, Restarts: main, Revises: true, Resizes: true, Why: "image, memory changed"}},
		{"arguments", ``, f.Given{f.Edit(f.NewArgs)}, change{Kind: diff.Replace, Revises: true, Why: "args[0] changed"}},
		{"an image, with inPlace off", `rollout: {inPlace: false}`, f.Given{f.Edit(f.NewImage)}, change{Kind: diff.Replace, Revises: true, Why: "image changed"}},
		{"an image, in a pod that has not started", ``, f.Given{f.Unscheduled("w-0"), f.Edit(f.NewImage)}, change{Kind: diff.Replace, Revises: true, Why: "image changed"}},
		{"the history is lost", ``, f.Given{f.Edit(f.NewLabel), f.LoseHistory}, change{Kind: diff.Replace, Revises: true, Why: "its revision is not in the history"}},
	})
}

func TestRequestedRestarts(t *testing.T) {
	noDigest := f.Patch(f.Pod, "w-0", `status: {containerStatuses: [{imageID: "sha256:0"}, {}]}`)
	check(t, update(diff.RequestedRestarts), []row{
		{"of everything", ``, f.Given{request(``)}, change{Kind: diff.Restart, Restarts: both, Why: requested}},
		{"of one container", ``, f.Given{request(`container: side`)}, change{Kind: diff.Restart, Restarts: side, Why: requested}},
		{"of another instance", ``, f.Given{request(`instance: w-1`)}, nothing},
		{"not yet due", ``, f.Given{request(``), f.After(-time.Second)}, nothing},
		{"under way", ``, f.Given{request(`container: main`), f.Restart("w-0", "main", "app:restart")}, nothing},
		{"the container has started since", ``, f.Given{request(`container: main`), f.Crash("w-0", "main"), f.Sync}, nothing},
		{"with no digest to restart on", ``, f.Given{request(`container: main`), noDigest},
			change{Kind: diff.Replace, Why: requested + "; the node reports no repository digest for main, so it cannot restart alone"}},
	})
}

func TestRotations(t *testing.T) {
	undelivered := f.Rewrite("w-0", record.StageReading)
	check(t, update(diff.Rotations), []row{
		{"a changed source", f.Password, f.Given{f.ChangeSecret, quiet}, change{Kind: diff.Restart, Restarts: main, Why: rotated}},
		{"it may change again", f.Password, f.Given{f.ChangeSecret, f.After(diff.QuietPeriod - 1)}, nothing},
		{"the pod is drained anyway", f.Password, f.Given{f.Drain("w-0"), f.ChangeSecret}, change{Kind: diff.Restart, Restarts: main, Why: rotated}},
		{"it takes a new pod", tolerating("replace"), f.Given{f.ChangeSecret, quiet}, change{Kind: diff.Replace, Why: rotated}},
		{"a reload will do", tolerating("reload"), f.Given{f.ChangeSecret, quiet}, nothing},
		{"a renewal", f.Token, f.Given{f.After(f.RenewalDue)}, change{Kind: diff.Restart, Restarts: main, Why: expires}},
		{"the node is slow to deliver", f.Password, f.Given{f.ChangeSecret, undelivered, f.After(119 * time.Second)}, change{Kind: diff.Restart, Restarts: main, Why: rotated}},
		{"the node does not deliver", f.Password, f.Given{f.ChangeSecret, undelivered, f.After(2 * time.Minute)}, change{Kind: diff.Replace, Why: rotated + "; the node has not delivered it"}},
		{"admission kept the old image", f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageRestarted), f.Restart("w-0", "main", "app:1")},
			change{Kind: diff.Replace, Why: rotated + ", and admission took back the restart"}},
	})
}

func TestExpiry(t *testing.T) {
	check(t, update(diff.Rotations, diff.Expiry), []row{
		{"another tool's annotation", ``, f.Given{f.Expire("w-0", 0)}, change{Kind: diff.Replace, Overdue: true, Why: annotated}},
		{"one that is yet to pass", ``, f.Given{f.Expire("w-0", time.Second)}, nothing},
		{"a grant gets its chance in place", f.Token, f.Given{f.After(f.Overdue)}, change{Kind: diff.Restart, Restarts: main, Overdue: true, Why: expires}},
		{"a grant that has had it", f.Token, f.Given{f.After(f.Overdue), f.Rewrite("w-0", record.StageReading), f.After(30 * time.Second)}, change{Kind: diff.Replace, Overdue: true, Why: expires}},
		{"a grant under manual", f.Token + `rollout: {manual: true}`, f.Given{f.After(f.Overdue)}, change{Kind: diff.Replace, Overdue: true, Why: expires}},
		{"the credential itself has expired", f.Token, f.Given{f.After(f.Expired)}, change{Kind: diff.Restart, Restarts: main, Overdue: true, Expired: true, Why: expires}},
	})
}

func TestFailedRestart(t *testing.T) {
	const timeout = 30*time.Second + observe.RestartTimeout
	restart, noDrain := f.Restart("w-0", "main", "app:restart"), f.Record("w-0", `refusedSteps: {drain: "2030-01-01T00:00:00Z"}`)
	const refused = "image changed; the cluster refused to change the pod in place"
	check(t, update(diff.Revision, diff.FailedRestart), []row{
		{"the node still has time", ``, f.Given{restart, f.After(timeout - time.Second)}, nothing},
		{"the node has not acted", ``, f.Given{restart, f.After(timeout)}, change{Kind: diff.Replace, Why: "the node has not restarted main"}},
		{"the node has acted", ``, f.Given{restart, f.Sync, f.After(timeout)}, nothing},
		{"this revision was refused", ``, f.Given{f.Edit(f.NewImage), f.RefuseInPlace("w-0")}, change{Kind: diff.Replace, Revises: true, Why: refused}},
		{"an earlier one was", ``, f.Given{f.RefuseInPlace("w-0"), f.Edit(f.NewImage)}, change{Kind: diff.Restart, Restarts: main, Revises: true, Why: "image changed"}},
		{"the drain was refused", ``, f.Given{f.Edit(f.NewImage), noDrain}, change{Kind: diff.Replace, Revises: true, Why: refused}},
	})
}

func TestFailedResize(t *testing.T) {
	resizing := f.Record("w-0", `resizingSince: "2030-01-01T00:00:00Z"`)
	pending := func(reason string) f.Step {
		return f.Condition("w-0", corev1.PodResizePending, corev1.ConditionTrue, reason)
	}
	check(t, update(diff.Revision, diff.FailedResize), []row{
		{"done", ``, f.Given{resizing, f.After(time.Minute)}, nothing},
		{"deferred", ``, f.Given{resizing, pending(corev1.PodReasonDeferred), f.After(59 * time.Second)}, nothing},
		{"deferred for a minute", ``, f.Given{resizing, pending(corev1.PodReasonDeferred), f.After(time.Minute)}, change{Kind: diff.Replace, Why: "the node has not resized the pod"}},
		{"infeasible", ``, f.Given{resizing, pending(corev1.PodReasonInfeasible)}, change{Kind: diff.Replace, Why: "the node cannot resize the pod: "}},
		{"infeasible, but superseded", ``, f.Given{resizing, pending(corev1.PodReasonInfeasible), f.Edit(f.MoreMemory)}, change{Kind: diff.Resize, Revises: true, Resizes: true, Why: "memory changed"}},
	})
}

func TestWithoutRevision(t *testing.T) {
	edit := f.Edit(f.NewArgs)
	check(t, fallback(diff.WithoutRevision), []row{
		{"a rotation", f.Password, f.Given{edit, f.ChangeSecret, quiet}, change{Kind: diff.Restart, Restarts: main, Why: rotated}},
		{"there is no revision to leave out", f.Password, f.Given{f.ChangeSecret, quiet}, nothing},
		{"there is nothing else", ``, f.Given{edit}, nothing},
		{"a new pod for a rotation", tolerating("replace"), f.Given{edit, f.ChangeSecret, quiet}, nothing},
		{"a new pod for an expiry", ``, f.Given{edit, f.Expire("w-0", 0)}, change{Kind: diff.Replace, Overdue: true, Why: annotated}},
	})
}

func TestOverdueOnly(t *testing.T) {
	const spec = f.Token + f.SidecarPassword
	others := f.Edit(f.NewImage)
	check(t, fallback(diff.OverdueOnly), []row{
		{"overdue", spec, f.Given{others, f.ChangeSecret, request(``), f.After(f.Overdue)}, change{Kind: diff.Restart, Restarts: main, Overdue: true, Urgent: true, Why: expires}},
		{"merely due", spec, f.Given{others, f.After(f.Overdue - time.Second)}, nothing},
	})
}

func TestSidecarsOnly(t *testing.T) {
	check(t, fallback(diff.SidecarsOnly), []row{
		{"both have the source", f.Password + f.SidecarPassword, f.Given{f.ChangeSecret, quiet}, change{Kind: diff.Restart, Restarts: side, Why: "grant g of side changed"}},
		{"only main has it", f.Password, f.Given{f.ChangeSecret, quiet}, nothing},
		{"it would take a new pod", f.SidecarPassword + `rollout: {inPlace: false}`, f.Given{f.ChangeSecret, quiet}, nothing},
	})
}

func TestOverdueSidecarsOnly(t *testing.T) {
	check(t, fallback(diff.OverdueSidecarsOnly), []row{
		{"overdue", f.Token + sidecarToken, f.Given{f.After(f.Overdue)}, change{Kind: diff.Restart, Restarts: side, Urgent: true, Why: sidecarExpires}},
		{"merely due", f.Token + sidecarToken, f.Given{f.After(f.Overdue - time.Second)}, nothing},
	})
}

func TestDiff(t *testing.T) {
	detectors := diff.Detectors{
		Lifecycle: []diff.Detector{diff.MissingPod, diff.EndedPod, diff.SurplusPod},
		Updates:   updates,
		Fallbacks: []diff.Fallback{diff.WithoutRevision, diff.OverdueOnly, diff.SidecarsOnly},
	}
	// want has each instance's change, and then its fallbacks.
	type want map[string][]change
	for _, r := range []struct {
		name, spec string
		given      f.Given
		want       want
	}{
		{"at rest", f.Password, nil, want{}},
		{"each instance has its own", `replicas: 4`, f.Given{f.Remove(f.Pod, "w-0"), f.Fail("w-1"), f.Edit(`replicas: 3`)}, want{
			"w-0": {{Kind: diff.Create}}, "w-1": {{Kind: diff.Delete}}, "w-3": {{Kind: diff.Remove, Why: "it is no longer wanted, with replicas at 3"}},
		}},
		{"a terminating pod is not updated", `replicas: 1`, f.Given{f.Edit(f.NewImage), f.Terminating(f.Pod, "w-0")}, want{}},
		{"several causes make one change, with smaller parts", `replicas: 1,` + f.SidecarPassword, f.Given{f.Edit(f.NewImage), request(`container: main`), f.ChangeSecret, quiet}, want{"w-0": {
			{Kind: diff.Restart, Restarts: both, Revises: true, Why: "image changed; " + requested + "; grant g of side changed"},
			{Kind: diff.Restart, Restarts: both, Why: requested + "; grant g of side changed"},
			{Kind: diff.Restart, Restarts: side, Why: "grant g of side changed"},
		}}},
		{"a new pod takes the place of steps in place", `replicas: 1`, f.Given{f.Edit(f.NewImage + f.MoreMemory), f.Expire("w-0", 0)}, want{"w-0": {
			{Kind: diff.Replace, Revises: true, Overdue: true, Why: "image, memory changed; " + annotated},
			{Kind: diff.Replace, Overdue: true, Why: annotated},
			{Kind: diff.Replace, Overdue: true, Urgent: true, Why: annotated},
		}}},
		{"a pod whose revision is lost has no fallback", `replicas: 1`, f.Given{f.Edit(f.NewImage), f.LoseHistory, f.Expire("w-0", 0)}, want{"w-0": {
			{Kind: diff.Replace, Revises: true, Overdue: true, Why: "its revision is not in the history; " + annotated},
		}}},
	} {
		t.Run(r.name, func(t *testing.T) {
			got := want{}
			for _, whole := range diff.Diff(f.State(t, r.spec, r.given), detectors) {
				for _, c := range append([]diff.Change{whole}, whole.Fallbacks...) {
					got[c.Instance.Name] = append(got[c.Instance.Name], summary(c))
				}
			}
			if differs := cmp.Diff(r.want, got); differs != "" {
				t.Errorf("-want +got:\n%s", differs)
			}
		})
	}
}
