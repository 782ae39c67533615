package admit_test

import (
	"testing"
	"time"

	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/plan"
	f "github.com/podstead/podstead/test/framework/fixture"
)

func TestBackupInProgress(t *testing.T) {
	const spec, waits = one + f.Backup, "w-0 waits (WaitingForBackup)"
	const pair = `replicas: 2,` + f.Backup + f.Replicated
	reading := f.BacksUp("w-0", "", "")
	check[admit.BackupInProgress](t, []row{
		{"only the source waits", f.Backup, f.Given{reading, newImage}, "w-2 goes, w-1 goes, " + waits},
		{"until its time is up", spec, f.Given{reading, newImage, f.After(time.Hour)}, "w-0 goes"},
		{"which can be set", spec + `backup: {holdSeconds: 7200},`, f.Given{reading, newImage, f.After(time.Hour)}, waits},
		{"or until the status has the result", spec, f.Given{reading, newImage, f.Status(`backup: {backups: {phase: Succeeded}}`)}, "w-0 goes"},
		{"a request", spec, f.Given{reading, f.Edit(`restarts: [{at: ` + start + `}]`)}, waits},
		{"scaling down", spec, f.Given{reading, f.Edit(`replicas: 0`)}, waits},
		{"a repair", spec, f.Given{reading, newImage, f.Unready("w-0")}, "w-0 goes"},
		{"what has begun", spec, f.Given{newImage, f.Drain("w-0"), reading}, "w-0 goes"},
		{"what interrupts nothing", spec, f.Given{reading, newSidecar}, "w-0 goes"},
		{"a renewal that can wait", spec + f.Token, f.Given{reading, f.After(f.RenewalDue)}, waits},
		{"one that cannot", spec + f.Token, f.Given{reading, f.After(f.Overdue)}, "w-0 goes"},
		{"a leader whose only candidate is read", pair, f.Given{reading, newImage, f.Leads("w-1")}, "w-1 waits (WaitingForBackup), " + waits},
		{"also if it was elected as it was leaving", pair, f.Given{
			reading, f.Edit(one + `replication: {join: [add], leave: [remove]}`), f.Leads("w-1"), f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Leaving}]`),
		}, "w-1 waits (WaitingForBackup)"},
		{"one that has another", f.Backup + f.Replicated, f.Given{reading, newImage, f.Leads("w-1")}, "w-2 goes, w-1 goes, " + waits},
		{"a source that lags", pair, f.Given{reading, newImage, f.Leads("w-1"), f.Says("w-0", plan.AskCaughtUp, plan.No, time.Minute)}, "w-1 goes, w-0 goes"},
	})
}
