package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/rollout"
	"github.com/podstead/podstead/test/framework/cluster"
)

// database is the least that has a leader and members. Its instances share a claim, on which a file logs each start and
// command, and others make a switchover fail or choose another instance. Each instance has a directory there, whose
// files answer its probes. They do so over HTTP, since an exec for each probe is too slow on a busy machine.
const database = `{replicas: 3, provides: {db: 5432}, volumes: [{name: data, size: 16Mi, mountPath: /data}], rollout: {canarySeconds: 0, drainSeconds: 0},
  command: [sh, -c, 'cd /db; echo start $HOSTNAME >>log; mkdir $HOSTNAME && touch $HOSTNAME/follows && test $HOSTNAME = w-0 && touch w-0/leads;
    trap exit TERM; httpd -f -p 5432 -h $HOSTNAME & wait'],
  pod: {disruptionBudget: {maxUnavailable: 1}, extraVolumes: [{name: db, persistentVolumeClaim: {claimName: db}}], extraVolumeMounts: [{name: db, mountPath: /db}]},
  replication: {
    leader: {httpGet: {path: /leads, port: db}},
    caughtUp: {httpGet: {path: /follows, port: db}},
    switchover: [sh, -c, 'cd /db; test ! -e refuses && echo switchover $0 >>log && mv $HOSTNAME/leads "$(cat prefers || echo $0)"', $(CANDIDATE)],
    join: [sh, -c, 'echo join $0 >>/db/log', $(MEMBER)],
    leave: [sh, -c, 'echo leave $0 >>/db/log', $(MEMBER)]}}`

func newDatabase(t *testing.T) *fixture {
	f := newFixture(t)
	f.Apply("---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: db}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}")
	f.start(database)
	return f
}

func (f *fixture) shell(pod, script string) string {
	f.t.Helper()
	out, err := f.Cluster.Command(f.t.Context(), cluster.Binary(f.t), "kubectl", "-n", f.Name, "exec", pod, "--", "sh", "-c", script).CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v: %s", script, err, out)
	}
	return string(out)
}

func TestSwitchoverAndRebuildWaitForTheResult(t *testing.T) {
	f := newDatabase(t)
	f.want(0, "status w", "w-0 Serving leader,", "w-1 Serving follower,")
	f.want(1, "switchover w --to w-7", "it has w-0, w-1, w-2")
	f.want(1, "switchover w --to=", "--to is empty")
	f.want(0, "switchover w --to w-0", "w-0 leads already")
	f.want(0, "switchover w --to w-2", "asked w-0 to hand over to w-2", "pw/w: w-2 leads")
	f.want(0, "status w", "w-0 Serving follower,", "w-2 Serving leader,")
	f.want(0, "switchover w", "pw/w: w-0 leads")
	if requests := f.AwaitWorkload("w").Spec.Switchovers; len(requests) != 1 {
		t.Errorf("the requests are %v", requests)
	}

	f.shell("w-1", "touch /data/old; : >/db/log")
	f.want(1, "rebuild w w-0", "w-0 leads", "podstead switchover w")
	f.want(0, "rebuild w w-1", "w-1 is rebuilt")
	if got := f.shell("w-1", "test ! -e /data/old && cat /db/log"); got != "leave w-1\njoin w-1\nstart w-1\n" {
		t.Errorf("the database saw %q", got)
	}
}

func TestSwitchoverFailsUnlessItGetsWhatWasAsked(t *testing.T) {
	f := newDatabase(t)
	f.shell("w-0", "echo w-1 >/db/prefers")
	f.want(1, "switchover w --to w-2", "made w-1 the leader, not w-2")

	f.shell("w-0", "touch /db/refuses")
	f.want(1, "switchover w", "is stalled: CommandFailing", "exit code 1", "podstead switchover w --to w-1")
	f.want(0, "switchover w --to w-1", "w-1 leads already")
	f.AwaitWorkload("w")
}

func TestDiffPredictsTheOrderAndTheCommands(t *testing.T) {
	f := newDatabase(t)
	f.want(0, "switchover w --to w-2")
	f.AwaitWorkload("w")
	if out := f.wantWith(f.manifest(database), 0, "diff -f -"); strings.Contains(out, "pdb/") || strings.Contains(out, "service/") {
		t.Errorf("with no change, it says:\n%s", out)
	}
	f.wantWith(f.manifest(database, `{image: IMAGE2}`), 1, "diff -f -", "1. restart w-1 │ 2. restart w-0 │ 3. switchover from w-2 to w-0 │ 4. restart w-2")
	for _, edit := range []string{`{image: IMAGE2}`, `{image: IMAGE2, replicas: 4}`, `{image: IMAGE2, offlineInstances: [w-0]}`} {
		manifest := f.manifest(database, edit)
		var report overview.Diff
		f.check(json.Unmarshal([]byte(f.wantWith(manifest, 1, "diff -f - -o json")), &report))
		var want string
		for _, step := range report.Workloads[0].Steps {
			switch step.Action {
			case rollout.ActionRestart, rollout.ActionCreate:
				want += fmt.Sprintln("start", step.Instance)
			case rollout.ActionSwitchover:
				want += fmt.Sprintln(step.Action, step.To)
			case rollout.ActionJoin, rollout.ActionLeave:
				want += fmt.Sprintln(step.Action, step.Instance)
			}
		}
		f.shell("w-1", ": >/db/log")
		f.check(f.TryApply(t.Context(), manifest))
		f.want(0, "rollout status w")
		if got := f.shell("w-1", "cat /db/log"); got != want || want == "" {
			t.Errorf("for %s it predicted:\n%sbut the database saw:\n%s", edit, want, got)
		}
	}
	f.wantWith(f.manifest(database, `{image: IMAGE2, replicas: 4}`), 1, "diff -f -", "Warning: w-0 has left the database", "podstead rebuild w w-0")
}

func TestStatusShowsTheFollowerThatARolloutWaitsFor(t *testing.T) {
	f := newDatabase(t)
	f.shell("w-0", "rm /db/w-2/follows; : >/db/log")
	f.check(f.TryApply(t.Context(), f.manifest(database, `{image: IMAGE2}`)))
	f.want(1, "rollout status w --timeout 1s", "is not ready after 1s")
	f.awaitStatus("pw/w Reconciling 3 of 3 serving", "w-2 is not caught up with w-0", "w-0 Serving leader,", "next: switchover", "w-2 Serving follower, lagging,")
	f.want(1, "switchover w --to w-2 --timeout 1s", "w-0 still leads", "is not met after 1s", "podstead switchover w --to w-0")
	f.want(0, "switchover w --to w-0", "w-0 leads already")

	f.shell("w-0", "touch /db/w-2/follows")
	f.want(0, "rollout status w", "3 of 3 updated")
	if got := f.shell("w-0", "cat /db/log"); got != "start w-2\nstart w-1\nswitchover w-1\nstart w-0\n" {
		t.Errorf("the database saw %q", got)
	}
}

func TestRolloutStatusEndsWhenTwoInstancesLead(t *testing.T) {
	f := newDatabase(t)
	const cause = "w has several leaders: MultipleLeaders: w-0 and w-1 both say that they lead"
	f.shell("w-0", "touch /db/w-1/leads")
	f.awaitStatus("pw/w NotReady", "MultipleLeaders")
	f.want(1, "rollout status w", cause)
	f.want(1, "switchover w", "no instance of w leads")

	f.check(f.TryApply(t.Context(), f.manifest(database, `{image: IMAGE2}`)))
	f.want(1, "rollout status w", "0 of 3 updated", cause)
}

func TestRolloutStatusDoesNotWaitForAWindow(t *testing.T) {
	f := newFixture(t)
	opens := time.Now().UTC().Add(3 * time.Hour)
	spec := fmt.Sprintf(`{replicas: 1, grants: [{name: key, secret: key, mountPath: /key}], rollout: {windows: [{from: %q, to: %q}]}}`, opens.Format("15:04"), opens.Add(time.Hour).Format("15:04"))
	const secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {k: %s}}"
	f.Apply(secret, "a")
	f.start(spec)
	f.want(0, "rollout status w")

	// New content leaves the Workload Ready, and a new revision does not.
	f.Apply(secret, "b")
	f.want(3, "rollout status w", "WaitingForWindow", "opens at "+opens.Format("2006-01-02T15:04"))
	f.want(0, "status w", "pw/w Ready", "WaitingForWindow")
	changed := f.manifest(spec, `{image: IMAGE2}`)
	f.wantWith(changed, 1, "diff -f -", "w-0 nothing held by rollout.windows until")
	f.check(f.TryApply(t.Context(), changed))
	f.want(3, "rollout status w --timeout 1h", "0 of 1 updated", "WaitingForWindow")
}
