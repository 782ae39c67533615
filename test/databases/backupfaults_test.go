package databases

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// These are faults of what all examples share, so one example stands for all.
func TestBackupFaults(t *testing.T) {
	t.Run("jobs", jobFaults)
	// Only there is the operator a process of its own.
	if cluster.IsStock() {
		t.Run("operator killed", operatorFaults)
	}
}

func jobFaults(t *testing.T) {
	f := single.install(t)
	f.saved = f.backUpUnderWrites()
	inOrder(t, f,
		scenario{"refused", func(f *fixture) { f.bothFail("refused", "connection refused", isolate.Address+":9002", resticPassword) }},
		scenario{"wrong password", func(f *fixture) { f.bothFail("wrong", "wrong password", s3Proxy, "wrong") }},
		scenario{"no answer", noAnswer},
		scenario{"dump killed", dumpKilled},
		scenario{"backup killed", backupKilled},
		scenario{"pruning killed", pruningKilled},
		scenario{"restore killed", restoreKilled},
		scenario{"from is text", fromIsText},
		scenario{"retention", retention})
}

func operatorFaults(t *testing.T) {
	f := patroni.install(t)
	inOrder(t, f,
		scenario{"backup", killingTheOperator(func(f *fixture) {
			f.saved = f.backUpUnderWrites("--verify")
			f.awaitOnlyOwnClaims()
			if snapshots := f.snapshots(); len(snapshots) != 1 {
				f.t.Errorf("one request made the snapshots %v", snapshots)
			}
		})},
		scenario{"restore", killingTheOperator(func(f *fixture) { f.restoreFails("copy", patroni.cutShort, f.truncateLatest) })})
}

func (f *fixture) bothFail(name, why, address, password string) {
	cause := func() (undo func()) {
		f.setRepository(address, password)
		return func() { f.setRepository(s3Proxy, resticPassword) }
	}
	f.backupFails(why, cause)
	f.restoreFails(name, why, cause)
}

func noAnswer(f *fixture) {
	cause := func() (undo func()) {
		f.stall(func(*http.Request) bool { return true })
		return f.repository.answer
	}
	f.backupFails("cannot open the repository", cause)
	f.restoreFails("silent", "cannot open the repository", cause)
}

func (f *fixture) backupFails(why string, cause func() (undo func())) {
	f.t.Helper()
	before, undo := f.snapshots(), cause()
	f.podsteadFails(why, "backup", f.name)
	f.expectFailedBackup(before, undo)
}

// expectFailedBackup also expects the operator to try again, and to succeed once the cause is gone.
func (f *fixture) expectFailedBackup(snapshots []string, undo func()) {
	f.t.Helper()
	f.awaitDegraded(v1alpha1.ReasonBackupFailed)
	if now := f.snapshots(); !slices.Equal(now, snapshots) {
		f.t.Errorf("the snapshots were %v, and are %v", snapshots, now)
	}
	undo()
	f.awaitBackup()
	f.awaitDegraded(v1alpha1.ReasonAsExpected)
	if locks := f.locks(); len(locks) > 0 {
		f.t.Errorf("the locks %v are left", locks)
	}
}

func (f *fixture) restoreFails(name, why string, cause func() (undo func())) {
	f.t.Helper()
	copied, undo := f.copyAs(name), cause()
	f.podsteadFails(why, "restore", f.name, "--as", name)
	copied.expectFailedRestore(f.saved, undo)
}

func (f *fixture) expectFailedRestore(writes []int, undo func()) {
	f.t.Helper()
	f.awaitStalled(v1alpha1.ReasonRestoreFailed)
	// A request from the second in which the Workload was created would be ignored.
	f.patch(`{"backups": [{"at": %q}]}`, nextSecond())
	f.awaitStatus("the backup to be held", func(status *v1alpha1.WorkloadStatus) bool {
		return strings.Contains(status.Backup.Backups.Blocked, "the restore has yet to succeed")
	})
	if status := f.workload().Status.Backup; status.Backups.Number > 0 || f.labels.started.Load() {
		f.t.Fatalf("a backup or an instance has started; the status has %+v", status)
	}
	undo()
	f.patch(`{"backups": null}`)
	f.connect()
	f.expectRestored(writes)
	f.remove()
}

// blockDump starts a backup, and returns once it has dumped the roles and waits for a table.
func (f *fixture) blockDump() (unblock func()) {
	open, err := f.db.(*postgres).dialAs(f.serviceIP, "app", "app")
	check(f.t, err)
	for _, statement := range []string{"BEGIN", "LOCK writes"} {
		_, err = open.query(f.t.Context(), statement)
		check(f.t, err)
	}
	f.podstead("backup", f.name, "--wait=false")
	f.Eventually("the dump to wait, and restic to read it", func(context.Context) error {
		if f.sql(f.instance(0), "SELECT pid "+blockedDump) == "" || len(f.locks()) == 0 {
			return errors.New("they do not")
		}
		return nil
	})
	return open.close
}

const blockedDump = "FROM pg_stat_activity WHERE application_name = 'pg_dump' AND wait_event_type = 'Lock'"

func dumpKilled(f *fixture) {
	before, unblock := f.snapshots(), f.blockDump()
	f.sql(f.instance(0), "SELECT pg_terminate_backend(pid) "+blockedDump)
	f.expectFailedBackup(before, unblock)
}

func (f *fixture) kill(kind v1alpha1.JobKind) {
	f.t.Helper()
	pod := f.runningPod(kind)
	check(f.t, f.Client().Delete(f.t.Context(), pod, client.GracePeriodSeconds(1)))
	f.Eventually(pod.Name+" to go", func(ctx context.Context) error {
		if err := f.Get(ctx, pod.Name, pod); err != nil {
			return client.IgnoreNotFound(err)
		}
		return errors.New("it is still there")
	})
}

func backupKilled(f *fixture) {
	before, unblock := f.snapshots(), f.blockDump()
	f.kill(v1alpha1.JobBackup)
	f.expectFailedBackup(before, unblock)
}

// pruningKilled leaves the kind of lock that bars every other command.
func pruningKilled(f *fixture) {
	var unlocks atomic.Int32
	await := f.stall(func(r *http.Request) bool {
		return r.Method == http.MethodDelete && strings.Contains(r.URL.Path, "/locks/") && unlocks.Add(1) > 1
	})
	f.podstead("backup", f.name, "--wait=false")
	await()
	if lock := f.restic("cat", "lock", f.locks()[0]); !strings.Contains(lock, `"exclusive": true`) {
		f.t.Fatalf("the lock is %s", lock)
	}
	snapshots := f.snapshots()
	f.kill(v1alpha1.JobBackup)
	f.expectFailedBackup(snapshots, f.repository.answer)
}

func restoreKilled(f *fixture) {
	// By then the claim has a data directory, on which PostgreSQL would start.
	await := f.stall(func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/data/") })
	copied := f.copyAs("killed")
	f.podstead("restore", f.name, "--as", copied.name, "--wait=false")
	await()
	copied.kill(v1alpha1.JobRestore)
	copied.expectFailedRestore(f.saved, f.repository.answer)
}

func fromIsText(f *fixture) {
	for i, from := range []string{"--help", `latest"; exit 0; $(exit 0)`} {
		copied := f.copyAs(fmt.Sprint("text", i))
		f.podsteadFails("restore from latest, or from the ID of a snapshot", "restore", f.name, "--as", copied.name, "--from="+from)
		copied.remove()
	}
}

func retention(f *fixture) {
	recent, month := f.snapshots(), time.Now().AddDate(0, -2, 0).Format("2006-01")
	f.store([]byte("superseded"), "--time", month+"-01 01:00:00")
	f.store([]byte("the last of its day"), "--time", month+"-01 02:00:00")
	old := f.snapshots()[:2]

	// Somebody else's lock stays, and fails only the pruning.
	other := f.resticCommand("backup", "--stdin")
	_, err := other.StdinPipe()
	check(f.t, errors.Join(err, other.Start()))
	f.Eventually("the other restic to take a lock", func(context.Context) error {
		if len(f.locks()) == 0 {
			return errors.New("there is none")
		}
		return nil
	})
	f.podstead("backup", f.name)
	if now := f.snapshots(); len(now) != len(recent)+3 || len(f.locks()) != 1 {
		f.t.Errorf("there are the snapshots %v and the locks %v", now, f.locks())
	}
	_, _ = other.Process.Kill(), other.Wait()
	f.restic("unlock")

	f.podstead("backup", f.name)
	if now := f.snapshots(); len(now) != len(recent)+3 || !slices.Equal(now[:len(recent)+1], append(old[1:], recent...)) {
		f.t.Errorf("of the snapshots %v and %v, only the first should have gone; there are %v", old, recent, now)
	}
}
