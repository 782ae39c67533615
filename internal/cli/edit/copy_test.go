package edit

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const restorable = `backup: {image: tool, memory: 1Mi, cpu: 1m, restore: [load], verify: {command: [count]}`

func TestACopyLeavesWhatIsItsOrigins(t *testing.T) {
	const spread = `pod: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {podstead.dev/workload: NAME}}}]},`
	const grants = `grants: [{name: g, secret: s, mountPath: /g}],`
	origin := typed(t, restorable+`, suspend: false}, replicas: 0, offlineInstances: [w-7], backups: [{at: "2030-01-01T00:00:00Z"}], restoreFrom: older,
		service: {type: NodePort, clusterIP: 10.0.0.1, headlessName: peers, annotations: {dns: db}, perInstance: true},`+grants+strings.Replace(spread, "NAME", "w", 1))
	origin.Labels = map[string]string{"app.kubernetes.io/instance": "db"}
	before := origin.DeepCopy()
	copied, err := NewCopy(origin, "copy", "latest", nil)
	check(t, err)
	want := typed(t, restorable+`}, replicas: 1, restoreFrom: latest, service: {perInstance: true},`+grants+strings.Replace(spread, "NAME", "copy", 1))
	if diff := cmp.Diff(want.Spec, copied.Spec) + cmp.Diff(before, origin); diff != "" || len(copied.Labels)+len(copied.Hazards) > 0 || len(copied.Changes) != 2 {
		t.Errorf("%s\nthe labels are %v, the hazards %q, and the changes %q", diff, copied.Labels, copied.Hazards, copied.Changes)
	}
}

func TestHazardsOfACopy(t *testing.T) {
	const shared = `pod: {extraVolumes: [{name: x, persistentVolumeClaim: {claimName: x}}]},`
	for fields, want := range map[string]string{
		`env: [{name: PEERS, value: "w-headless.ns.svc"}]`:                                        "spec.env[0].value names w-headless",
		`args: ["--join=w-0:7000"]`:                                                               "names w-0",
		`sidecars: [{name: s, image: i, memory: 1Mi, cpu: 1m, command: [psql, -h, w-leader]}]`:    "spec.sidecars[0].command[2] names w-leader",
		`replication: {leave: [remove, "--endpoints=w.ns.svc"]}`:                                  "spec.replication.leave[1] names w.ns",
		`grants: [{name: w-0, secret: w-1, mountPath: /g}]`:                                       "",
		`service: {headlessName: w}, args: ["first.w"]`:                                           "names first.w",
		`service: {headlessName: w}, env: [{name: USER, value: w}], args: [new-0, w-0b, w-later]`: "",
		shared + `volumeMounts: [{name: x, mountPath: /x}]`:                                       "would write to x",
		shared + `volumeMounts: [{name: x, mountPath: /x, readOnly: true}]`:                       "",
	} {
		origin := typed(t, restorable+"}, "+fields)
		origin.Namespace = "ns"
		copied, err := NewCopy(origin, "copy", "latest", nil)
		check(t, err)
		if got := strings.Join(copied.Hazards, "\n"); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestARequestForABackupTakesOverAVerificationThatIsOwed(t *testing.T) {
	workload := typed(t, restorable+`}, backups: [{at: "2030-01-01T00:00:00Z", verify: true}, {at: "2040-01-01T00:00:00Z"}]`)
	_, err := Backup(workload, false, time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC))
	check(t, err)
	want := typed(t, `backups: [{at: "2040-01-01T00:00:00Z"}, {at: "2030-01-02T00:00:01Z", verify: true}]`)
	if diff := cmp.Diff(want.Spec.Backups, workload.Spec.Backups); diff != "" {
		t.Error(diff)
	}
}
