package check_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	volume    = "volumes: [{name: d, size: 1Gi, mountPath: /d}]"
	pinned    = "volumeMounts: [{name: d, mountPath: /d}]"
	verified  = "verify: {command: [count]}"
	fromFirst = "restoreFrom: first"
)

// backup has the given lines from the one after its own, and then what they lack of a complete one.
func backup(lines ...string) string {
	text := "backup:\n    " + strings.Join(lines, "\n    ")
	for _, usual := range append(strings.Split(small, ", "), "schedule: '@daily'", "restore: [fill]") {
		if key, _, _ := strings.Cut(usual, " "); !strings.Contains(text, "\n    "+key) {
			text += "\n    " + usual
		}
	}
	return text
}

func TestTheBackupIsCheckedLikeAnyContainer(t *testing.T) {
	const illumos = "placement: {os: illumos}"
	for name, c := range map[string]struct{ spec, want []string }{
		"a complete one": {spec: []string{backup(pinned, verified), volume}},
		"no volumes":     {spec: []string{"backup: {SMALL, schedule: '@daily'}"}},
		"none":           {[]string{"replicas: 1", volume}, []string{"6 I_NO_BACKUP spec.volumes: Podstead takes no backup"}},
		"a bare one":     {[]string{"backup: {SMALL}", volume}, []string{"5 I_NO_BACKUP_SCHEDULE set backup.schedule", "5 I_NO_RESTORE set backup.restore"}},

		"four fields":  {[]string{backup("schedule: 0 3 * *"), volume}, []string{"6 E_SCHEMA spec.backup.schedule: \"0 3 * *\": give minute (0-59), hour"}},
		"hour 25":      {[]string{backup("verify:", "  command: [c]", "  schedule: 0 25 * * *"), volume}, []string{"8 E_SCHEMA hour (0-23)"}},
		"no such zone": {[]string{backup("timeZone: Berlin"), volume}, []string{`6 E_SCHEMA spec.backup.timeZone: "Berlin": give a name from the time zone database`}},
		"a slip":       {[]string{backup("schedul: '@daily'"), volume}, []string{"6 E_UNKNOWN_FIELD did you mean schedule?"}},
		"millibytes":   {[]string{backup("memory: 256m"), volume}, []string{"6 E_QUANTITY did you mean 256Mi?"}},
		"half a cpu":   {spec: []string{backup("cpu: 0.5", "resources: {limits: {cpu: 1.5}}"), volume}},
		"no unit":      {[]string{backup("memory: 256", "resources: {limits: {ephemeral-storage: 9}}"), volume}, []string{"6 W_TINY_SIZE spec.backup.memory", "7 W_TINY_SIZE spec.backup.resources.limits"}},

		"an exception": {[]string{backup("hardening: {exceptions: [{allow: 'capability:CHWN', reason: r}]}"), volume},
			[]string{"6 E_UNKNOWN_CAPABILITY did you mean CHOWN?", "6 I_HARDENING_EXCEPTION spec.backup.hardening.exceptions[0]: backup is allowed"}},
		"root from the pod": {[]string{"pod: {securityContext: {runAsUser: 0}}", "hardening: {exceptions: [{allow: runAsRoot, reason: r}]}", backup(pinned), volume},
			[]string{"5 E_RUNS_AS_ROOT to spec.backup.hardening", "6 I_HARDENING_EXCEPTION main"}},
		"no AppArmor": {[]string{backup("annotations: {container.apparmor.security.beta.kubernetes.io/backup: unconfined}", "restore:")},
			[]string{"6 W_HARDENING_OVERRIDE turns AppArmor off"}},

		"a bad variable": {[]string{backup(verified, "env:", "- {name: A}", "- {name: B, valueFrom: {fieldRef: {fieldPath: nope}}}"), volume},
			[]string{"9 E_OBJECT_REFUSED spec.backup.env[1].valueFrom.fieldRef.fieldPath: Kubernetes would refuse the Job's pod"}},
		"a bad mount": {[]string{backup("volumeMounts: [{name: d, mountPath: /d, subPath: ../x}]"), volume}, []string{"6 E_OBJECT_REFUSED spec.backup.volumeMounts"}},
		"a fault of the instance's pod": {[]string{"pod: {tolerations: [{key: a, operator: Is}]}", backup(pinned), volume},
			[]string{"5 E_OBJECT_REFUSED refuse the pod"}},

		"in a zone": {[]string{illumos, backup(pinned, verified, "memory: 1Gi", "grants: [{name: g, secret: s, mountPath: /g}]"), volume, "memory: 1Gi"}, []string{"5 I_ZONE_HARDENING a zone"}},
		"too small for a zone": {[]string{illumos, backup("memory: 64Mi", verified), volume, "memory: 1Gi"},
			[]string{"5 I_ZONE_HARDENING a zone", "7 E_ZONE_REFUSED spec.backup.memory: a zones node would refuse the Job's pod"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := run(t, workload("w", c.spec...), check.Request{})
			expectAll(t, report, c.want...)
			if all := strings.Join(c.want, "\n"); report.Failed() != (strings.Contains(all, " E_") || strings.Contains(all, " W_")) {
				t.Errorf("Failed() is %v", report.Failed())
			}
		})
	}
}

func stored(t *testing.T, text string) *v1alpha1.Workload {
	t.Helper()
	all, err := input.Workloads(read(t, text), "default")
	if err != nil {
		t.Fatal(err)
	}
	return all[0].Workload
}

func TestRestoreFromIsHeldToTheStatusAndTheClaims(t *testing.T) {
	with := func(first string) string { return workload("w", first, backup(pinned), volume) }
	live := func(first string, phase v1alpha1.JobPhase) check.Request {
		found := stored(t, with(first))
		found.Status.Backup.Restore.Phase = phase
		return check.Request{Existing: check.Existing{Workloads: []v1alpha1.Workload{*found}}}
	}
	const without, other = "replicas: 1", "restoreFrom: other"
	expectAll(t, run(t, with(fromFirst), live(without, "")), "5 E_IMMUTABLE spec.restoreFrom: restoreFrom is only for a new Workload")
	expectAll(t, run(t, with(other), live(fromFirst, v1alpha1.JobSucceeded)), "5 E_IMMUTABLE the restore is done")
	expectAll(t, run(t, with(without), live(fromFirst, v1alpha1.JobRunning)), "4 E_IMMUTABLE the restore has yet to succeed")
	expectAll(t, run(t, with(other), live(fromFirst, v1alpha1.JobFailed)))
	expectAll(t, run(t, with(without), live(fromFirst, v1alpha1.JobSucceeded)))

	having := func(request check.Request, edit func(*metav1.ObjectMeta)) check.Request {
		w := stored(t, with(without))
		claim := render.Claim(w, w.Spec.Volumes[0], instance.New(w, "", 0))
		edit(&claim.ObjectMeta)
		request.Existing.Claims = append(request.Existing.Claims, *claim)
		return request
	}
	restored := func(from string) func(*metav1.ObjectMeta) {
		return func(meta *metav1.ObjectMeta) { metav1.SetMetaDataAnnotation(meta, record.RestoredFrom, from) }
	}
	expectAll(t, run(t, with(fromFirst), having(check.Request{}, restored("other"))), "5 E_RESTORE_OVER_DATA claim d-w-0 exists")
	expectAll(t, run(t, with(fromFirst), having(check.Request{}, restored("first"))), "5 I_RESTORED_BEFORE delete them first")
	expectAll(t, run(t, with(fromFirst), having(check.Request{}, func(meta *metav1.ObjectMeta) { meta.DeletionTimestamp = new(metav1.Now()) })))
	expectAll(t, run(t, with(fromFirst), having(live(fromFirst, v1alpha1.JobRunning), func(meta *metav1.ObjectMeta) { record.SetJobOf(meta, "job") })))
	expectAll(t, run(t, with(fromFirst), having(live(fromFirst, v1alpha1.JobSucceeded), func(*metav1.ObjectMeta) {})))
}

// nodesOf has the nodes n0, n1 and so on, with this much memory. With pods, it is of a cluster.
func nodesOf(t *testing.T, memory string, pods ...corev1.Pod) *placement.Inventory {
	t.Helper()
	var text string
	for i, size := range strings.Fields(memory) {
		text += fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: n%d, labels: {kubernetes.io/os: linux}}, status: {allocatable: {cpu: 4, memory: %s, pods: 9}}}\n", i, size)
	}
	nodes, err := input.DecodeAll[corev1.Node](read(t, text), "", "Node")
	if err != nil {
		t.Fatal(err)
	}
	inventory, err := placement.NewInventory(placement.Cluster{Nodes: nodes, Live: len(pods) > 0, Pods: pods})
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func TestJobsNeedRoomToo(t *testing.T) {
	const three, pair = "memory: 3Gi", "replicas: 2"
	for name, c := range map[string]struct {
		nodes string
		spec  []string
		want  string
	}{
		"on another node":         {nodes: "2Gi 1Gi", spec: []string{backup("memory: 1Gi")}},
		"too large for any":       {"2Gi", []string{backup(three)}, "5 E_PLACEMENT_UNSATISFIABLE spec.backup: for the backup Job, "},
		"beside its instance":     {nodes: "3Gi", spec: []string{backup("memory: 1Gi", pinned)}},
		"too large for that":      {"2Gi 2Gi", []string{backup("memory: 1Gi", pinned)}, "5 E_PLACEMENT_UNSATISFIABLE for the backup Job beside its instance, "},
		"with no room left":       {"2Gi", []string{backup("memory: 1Gi")}, "5 E_PLACEMENT_TOGETHER the backup Job finds no node"},
		"and a verification":      {"3Gi", []string{backup("memory: 1Gi", pinned, verified)}, "5 E_PLACEMENT_TOGETHER the verify Job finds no node"},
		"with room for both":      {nodes: "3Gi 1Gi", spec: []string{backup("memory: 1Gi", pinned, verified)}},
		"beside any follower":     {"4Gi 2Gi", []string{backup("memory: 3Mi", pinned), "replicas: 3", led, budgeted}, "5 E_PLACEMENT_TOGETHER it must run beside the instance that it reads, on n0"},
		"beside one at a time":    {nodes: "5Gi", spec: []string{backup("memory: 1Gi", pinned), pair, led, budgeted, "instances: [{name: b, replicas: 1}]"}},
		"a restore comes before":  {nodes: "3Gi", spec: []string{backup("memory: 1Gi"), fromFirst}},
		"restores run at once":    {"7Gi", []string{backup("memory: 3Gi", "resources: {requests: {cpu: 2100m}}"), pair, fromFirst}, "5 E_PLACEMENT_TOGETHER the restore Job finds no node: it must run where w-1 will"},
		"but only one for a lead": {nodes: "7Gi", spec: []string{backup("memory: 3Gi", "resources: {requests: {cpu: 2100m}}"), pair, fromFirst, led, budgeted}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			request := check.Request{Inventory: nodesOf(t, c.nodes), Together: !strings.Contains(c.want, "UNSATISFIABLE")}
			report := run(t, workload("w", append(c.spec, volume, "memory: 2Gi")...), request)
			if c.want == "" {
				expectAll(t, report)
			} else {
				expectAll(t, report, c.want)
			}
		})
	}
}

func TestJobsAreListedApartFromTheTemplates(t *testing.T) {
	report := run(t, workload("w", backup("memory: 1Gi", pinned), volume, "memory: 2Gi", fromFirst), check.Request{Inventory: nodesOf(t, "3Gi 2Gi"), Together: true})
	var text strings.Builder
	if err := report.WriteText(&text); err != nil || len(report.Placements) != 1 || len(report.Jobs) != 2 {
		t.Errorf("%v: %+v", err, report)
	}
	for _, want := range []string{
		"w: restore Job, needing 2Gi of memory and 1m cpu\n  eligible: n0, n1\n",
		"w: backup Job beside its instance, needing 1Gi of memory and 1m cpu\n  eligible: n0\n  not n1: memory: short by 1Gi: needs 3Gi, has 2Gi\n",
		"  not checked: room for each instance's 1Gi of volumes\n",
		"Together: 1 of 1 instance placed\n  w-0 on n0\n  Job w-backup-1 on n0\n",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("it lacks %q:\n%s", want, &text)
		}
	}
}

func TestAPinnedBackupNeedsRoomWhereItsInstanceRunsNow(t *testing.T) {
	text := workload("w", backup("memory: 1Gi", pinned), volume, "memory: 2Gi")
	on := func(node string, pod *corev1.Pod) corev1.Pod {
		pod.Spec.NodeName = node
		return *pod
	}
	podOf := func(w *v1alpha1.Workload) *corev1.Pod {
		return render.Pod(w, render.Templates(&w.Spec)[""], instance.New(w, "", 0))
	}
	w := stored(t, text)
	own, other := on("n0", podOf(w)), podOf(stored(t, workload("other", "memory: 1Gi")))
	job := on("n0", render.JobFor{Kind: v1alpha1.JobBackup, Template: render.Templates(&w.Spec)[""]}.Pod(w))

	expectAll(t, run(t, text, check.Request{Inventory: nodesOf(t, "3Gi 3Gi", own, on("n0", other))}), "5 W_NO_ROOM_NOW beside its instance, n0 has no room now")
	expectAll(t, run(t, text, check.Request{Inventory: nodesOf(t, "3Gi 3Gi", own, on("n1", other))}))
	// One that is running is not counted twice.
	expectAll(t, run(t, text, check.Request{Inventory: nodesOf(t, "3Gi", own, job), Together: true}))
}
