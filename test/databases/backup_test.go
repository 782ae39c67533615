package databases

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

// backedUp is an example that has backups.
type backedUp struct {
	name  string
	image func(testing.TB) v1.Image
	db    func() database
	// cutShort is what a restore says of a truncated backup.
	cutShort string
}

var (
	single     = backedUp{"postgres", images.PostgresBackup, func() database { return &postgres{} }, "the dump is incomplete"}
	patroni    = backedUp{"postgresql", images.Patroni, func() database { return &postgresql{} }, "Unexpected EOF"}
	allBackups = []backedUp{
		single, patroni,
		{"etcd", images.Etcd, func() database { return &etcd{} }, "snapshot missing hash"},
		{"redis", images.Redis, func() database { return &redis{} }, "RDB ERROR DETECTED"},
	}
)

func (b backedUp) prepare(t *testing.T, s3Dir string) *fixture {
	f := prepare(t, b.name, b.image, b.db())
	f.startS3(s3Dir)
	return f
}

func (b backedUp) install(t *testing.T) *fixture {
	f := b.prepare(t, t.TempDir())
	f.apply("")
	return f
}

// hasPasswords is a database whose Secrets can change. expect checks that a restored one takes the new passwords.
type hasPasswords interface {
	changePasswords(*fixture) (expect func(*fixture))
}

func (f *fixture) changePasswords() (expect func(*fixture)) {
	if db, has := f.db.(hasPasswords); has {
		return db.changePasswords(f)
	}
	return func(*fixture) {}
}

// This comes first, so that it need not share the machine with the cluster of the other tests.
func TestALostClusterComesBack(t *testing.T) {
	for _, b := range allBackups {
		t.Run(b.name, func(t *testing.T) { loseCluster(t, b, 0) })
	}
	t.Run("500 MB", func(t *testing.T) { loseCluster(t, patroni, 500) })
}

// loseCluster runs each cluster in a private host, whose processes and files all end with it. Only the bucket is outside.
func loseCluster(t *testing.T, b backedUp, megabytes int) {
	const outsideVar = "PODSTEAD_TEST_OUTSIDE"
	if os.Getenv(outsideVar) == "" {
		t.Setenv(outsideVar, t.TempDir())
	}
	s3Dir, notesFile := filepath.Join(os.Getenv(outsideVar), "s3"), filepath.Join(os.Getenv(outsideVar), "notes")
	var notes struct {
		Writes       []int
		Ballast, Dir string
	}
	prepare := func(t *testing.T) *fixture {
		f := b.prepare(t, s3Dir)
		// The ballast takes as much again in the WAL.
		f.gibibytes = 1 + 2*megabytes/1000
		return f
	}
	before := func(t *testing.T) {
		f := prepare(t)
		f.apply("")
		if megabytes > 0 {
			notes.Ballast = f.addBallast(megabytes)
		}
		notes.Writes, notes.Dir = f.backUpUnderWrites(), os.TempDir()
		text, err := json.Marshal(notes)
		check(t, errors.Join(err, os.WriteFile(notesFile, text, 0o600)))
	}
	after := func(t *testing.T) {
		text, err := os.ReadFile(notesFile)
		check(t, errors.Join(err, json.Unmarshal(text, &notes)))
		if _, err := os.Stat(notes.Dir); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("the first cluster's files are still in %s", notes.Dir)
		}
		f := prepare(t)
		expectPasswords, start := f.changePasswords(), time.Now()
		f.apply("restoreFrom: latest")
		status := f.workload().Status.Backup.Restore
		t.Logf("the restore took %s, and all instances served after %s", status.EndTime.Sub(status.StartTime.Time), time.Since(start).Round(time.Second))
		f.expectRestored(notes.Writes)
		expectPasswords(f)
		if megabytes > 0 {
			for _, instance := range f.instances() {
				if got := f.sql(instance, ballastDigest); got != notes.Ballast {
					t.Errorf("the ballast in %s is %s, want %s", instance, got, notes.Ballast)
				}
			}
		}
		f.backUpUnderWrites("--verify")
	}
	if t.Run("before", func(t *testing.T) { isolate.Test(t, before) }) {
		t.Run("after", func(t *testing.T) { isolate.Test(t, after) })
	}
}

const ballastDigest = "SELECT sum(length(data)), md5(string_agg(md5(data), '' ORDER BY n)) FROM ballast"

// addBallast stores random bytes in PostgreSQL, and returns their digest.
func (f *fixture) addBallast(megabytes int) string {
	leader := f.settle()
	f.sql(leader, "CREATE TABLE ballast (n serial, data bytea); ALTER TABLE ballast ALTER data SET STORAGE EXTERNAL; GRANT ALL ON ballast, ballast_n_seq TO app")
	open, err := f.db.(*postgresql).dialAs(f.serviceIP, "app", "app")
	check(f.t, err)
	defer open.close()
	for row := make([]byte, 1_000_000); megabytes > 0; megabytes-- {
		_, _ = rand.Read(row) // It never fails.
		_, err := open.query(f.t.Context(), fmt.Sprintf(`INSERT INTO ballast (data) VALUES ('\x%x')`, row))
		check(f.t, err)
	}
	f.settle()
	return f.sql(leader, ballastDigest)
}

// backUpUnderWrites returns the writes that were acknowledged before it asked.
func (f *fixture) backUpUnderWrites(flags ...string) []int {
	f.t.Helper()
	leader := f.settle()
	defer f.writer.start(f.t.Context(), inTurn(f.serviceIP))()
	f.awaitWrites()
	time.Sleep(time.Second)
	written, start := f.writer.soFar(), time.Now()
	f.podstead(append([]string{"backup", f.name}, flags...)...)
	f.t.Logf("backup %v read %s, led by %s, and took %s; %d writes came before it and %d meanwhile", flags, f.workload().Status.Backup.Backups.Instance,
		leader, time.Since(start).Round(100*time.Millisecond), len(written), len(f.writer.soFar())-len(written))
	return written
}

// restoredWrites is where the numbers of a restored database begin, above any that its backup could hold.
const restoredWrites = 1_000_000

// expectRestored also has the database take new writes, which must reach every instance.
func (f *fixture) expectRestored(writes []int) {
	f.t.Helper()
	f.writer.acknowledged, f.writer.next = slices.Clone(writes), restoredWrites
	stop := f.writer.start(f.t.Context(), inTurn(f.serviceIP))
	f.awaitWrites()
	stop()
	f.expectEveryWrite()
}

// copyAs is the fixture of a Workload that has yet to be restored.
func (f *fixture) copyAs(name string) *fixture {
	var db database
	switch origin := f.db.(type) {
	case *postgres:
		db = &postgres{}
	case *postgresql:
		db = &postgresql{}
	case *etcd:
		db = &etcd{}
	default:
		db = origin
	}
	copied := &fixture{Namespace: f.Namespace, t: f.t, example: &example{name: name, db: db, repository: f.repository, writer: &writer{dial: db.dial}}}
	copied.labels = watchLabels(copied)
	return copied
}

func (f *fixture) remove() {
	f.Delete(f.name, &v1alpha1.Workload{})
	f.Eventually("the pods of "+f.name+" to go", func(context.Context) error {
		if left := f.names(&corev1.PodList{}, client.MatchingLabels{v1alpha1.LabelWorkload: f.name}); len(left) > 0 {
			return fmt.Errorf("there are %v", left)
		}
		return nil
	})
}

// podsteadFails runs a command that must fail in time, say why, and keep the secrets.
func (f *fixture) podsteadFails(why string, args ...string) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), cluster.Timeout)
	defer cancel()
	start := time.Now()
	out, err := f.Cluster.Command(ctx, cluster.Binary(f.t), append(args, "--namespace", f.Name)...).CombinedOutput()
	took, text := time.Since(start).Round(100*time.Millisecond), string(out)
	if err == nil || took > 90*time.Second || !strings.Contains(text, why) || strings.Contains(text, resticPassword) || strings.Contains(text, s3Key) {
		f.t.Fatalf("podstead %v should fail with %q, and ended with %v after %s:\n%s", args, why, err, took, text)
	}
	f.t.Logf("podstead %v failed after %s", args, took)
}

func (f *fixture) awaitDegraded(reason string) {
	f.t.Helper()
	f.awaitStatus("the status to say "+reason, func(status *v1alpha1.WorkloadStatus) bool {
		degraded := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionDegraded)
		return degraded != nil && degraded.Reason == reason
	})
}

func (f *fixture) awaitOnlyOwnClaims() {
	f.t.Helper()
	f.Eventually("the verification's claims to go", func(context.Context) error {
		if claims := f.names(&corev1.PersistentVolumeClaimList{}, client.HasLabels{v1alpha1.LabelJob}); len(claims) > 0 {
			return fmt.Errorf("there are %v", claims)
		}
		return nil
	})
}

// runningPod is that of the Job of this kind.
func (f *fixture) runningPod(kind v1alpha1.JobKind) (pod *corev1.Pod) {
	f.t.Helper()
	f.Eventually(fmt.Sprint("a ", kind, " to run"), func(ctx context.Context) error {
		status := f.workload().Status.Backup.Of(kind)
		var pods corev1.PodList
		if err := f.Client().List(ctx, &pods, client.MatchingLabels{batchv1.JobNameLabel: status.Job}); err != nil {
			return err
		}
		if status.Phase != v1alpha1.JobRunning || len(pods.Items) == 0 {
			return fmt.Errorf("the status has %+v", status)
		}
		pod = &pods.Items[0]
		return cluster.InPhase(corev1.PodRunning)(pod)
	})
	return pod
}

func TestBackups(t *testing.T) {
	for _, b := range allBackups {
		t.Run(b.name, func(t *testing.T) {
			inOrder(t, b.install(t),
				scenario{"verified", verified},
				scenario{"truncated", func(f *fixture) { f.restoreFails("truncated", b.cutShort, f.truncateLatest) }},
				scenario{"beside the origin", besideTheOrigin})
		})
	}
}

func verified(f *fixture) {
	f.podsteadFails("the backup holds no", "backup", f.name, "--verify")
	f.awaitDegraded(v1alpha1.ReasonVerificationFailed)
	f.awaitOnlyOwnClaims()
	f.saved = f.backUpUnderWrites("--verify")
	f.awaitDegraded(v1alpha1.ReasonAsExpected)
	f.awaitOnlyOwnClaims()
}

// backUpBehind takes a backup while the followers have yet to apply the last writes, if the database can be made to do that.
func (f *fixture) backUpBehind() []int {
	db, lags := f.db.(interface {
		lag(f *fixture, follower string) (resume func())
	})
	leader := f.settle()
	if !lags || len(f.followers(leader)) == 0 {
		return f.backUpUnderWrites()
	}
	var resume []func()
	for _, follower := range f.followers(leader) {
		resume = append(resume, db.lag(f, follower))
	}
	stop := f.writer.start(f.t.Context(), inTurn(f.serviceIP))
	f.awaitWrites()
	stop()
	f.podstead("backup", f.name, "--wait=false")
	f.runningPod(v1alpha1.JobBackup)
	time.Sleep(8 * time.Second)
	if status := f.workload().Status.Backup.Backups; status.Phase != v1alpha1.JobRunning || status.Instance == leader {
		f.t.Errorf("the backup should wait for a follower, and has %+v", status)
	}
	for _, each := range resume {
		each()
	}
	f.awaitBackup()
	return f.writer.soFar()
}

func (f *fixture) awaitBackup() {
	f.t.Helper()
	f.awaitStatus("a backup to succeed", func(status *v1alpha1.WorkloadStatus) bool {
		return status.Backup.Backups.Phase == v1alpha1.JobSucceeded
	})
}

// besideTheOrigin restores a backup that has older passwords than the Secrets.
func besideTheOrigin(f *fixture) {
	saved, snapshots := f.backUpBehind(), f.snapshots()
	expectPasswords := f.changePasswords()
	f.awaitPasswords()
	copied, origin := f.copyAs("copy"), f.containers()
	var later []int
	restore := func() {
		start := time.Now()
		f.podstead("restore", f.name, "--as", copied.name, "--from", snapshots[len(snapshots)-1][:8])
		f.t.Logf("the copy was ready after %s", time.Since(start).Round(time.Second))
		copied.connect()
		copied.expectRestored(saved)
	}
	if known := len(f.writer.acknowledged); f.workload().Spec.Replication == nil {
		restore()
	} else {
		f.underWrites("restoring a copy", 0, restore)
		later = f.writer.acknowledged[known:]
	}
	expectPasswords(copied)
	if now := f.containers(); !slices.Equal(now, origin) {
		f.t.Errorf("the origin had the containers %v, and has %v", origin, now)
	}
	f.expectNone(copied.writer.acknowledged[len(saved):])
	copied.expectNone(later)

	f.podsteadFails("set BACKUPS_OF in backup.env to copy", "backup", copied.name)
	copied.ownRepository()
	f.podstead("backup", copied.name, "--verify")
	if now := f.snapshots(); !slices.Equal(now, snapshots) {
		f.t.Errorf("the origin had the snapshots %v, and has %v", snapshots, now)
	}
}

func (f *fixture) ownRepository() {
	workload := f.workload()
	patch := client.MergeFrom(workload.DeepCopy())
	workload.Spec.Backup.Env[0].Value = f.name
	check(f.t, f.Client().Patch(f.t.Context(), workload, patch))
}

// awaitPasswords waits until changePasswords has reached every instance.
func (f *fixture) awaitPasswords() {
	f.t.Helper()
	files := map[string][]string{"postgresql": {"/superuser/password", "/replication/password", "/api/password"}, "redis": {"/tmp/password"}}
	for _, instance := range f.instances() {
		for _, file := range files[f.name] {
			f.awaitFile(instance, file, "later"+awkward)
		}
	}
	f.settle()
}

func (f *fixture) containers() (ids []string) {
	for _, instance := range f.instances() {
		ids = append(ids, cluster.ContainerStatus(f.pod(instance), "main").ContainerID)
	}
	return ids
}

// expectNone is for writes that went to another Workload.
func (f *fixture) expectNone(writes []int) {
	f.t.Helper()
	for _, instance := range f.instances() {
		open, err := f.db.dial(f.t.Context(), f.ip(instance))
		check(f.t, err)
		stored, err := open.read(f.t.Context())
		open.close()
		check(f.t, err)
		if i := slices.IndexFunc(writes, func(n int) bool { return slices.Contains(stored, fmt.Sprint(n)) }); i >= 0 {
			f.t.Errorf("%s has the write %d", instance, writes[i])
		}
	}
}
