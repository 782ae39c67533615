package workload

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// withRepository gives w a volume, and a claim that the test reaches through the pod that repository starts.
const withRepository = `{volumes: [{name: data, size: 16Mi, mountPath: /data}], rollout: {drainSeconds: 0, canarySeconds: 0},
	pod: {extraVolumes: [{name: repo, persistentVolumeClaim: {claimName: repo}}]}}`

// backup copies /data/value. Each command waits while /repo has a file named after it, and exits with 0 when it is told to stop.
func backup(fields string) string {
	script := func(kind, work string) string {
		return `[sh, -c, 'trap "exit 0" TERM; echo began; while [ -e /repo/pause-` + kind + ` ]; do sleep 0.1; done; ` + work + `']`
	}
	return `{backup: {image: IMAGE1, memory: 32Mi, cpu: 1m, ` + fields + `
		volumeMounts: [{name: data, mountPath: /data, readOnly: true}, {name: repo, mountPath: /repo}],
		command: ` + script("backup", `cp /data/value /repo/latest`) + `,
		restore: ` + script("restore", `[ ! -e /data/value ] && echo half >/data/value && cp "/repo/$FROM" /data/value && echo >>/repo/restores`) + `,
		verify: {command: [sh, -c, 'grep . /data/value || { echo it is empty; exit 1; }']}}}`
}

// repository returns a function that runs a script there.
func (f *fixture) repository() func(script string) string {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: repo}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}`)
	f.Apply("%s", f.expand(`{apiVersion: v1, kind: Pod, metadata: {name: repo}, spec: {
		securityContext: {runAsUser: 1000, fsGroup: 65532}, volumes: [{name: repo, persistentVolumeClaim: {claimName: repo}}],
		containers: [{name: main, image: IMAGE1, command: IDLE, volumeMounts: [{name: repo, mountPath: /repo}]}]}}`))
	f.AwaitPod("repo", cluster.Ready)
	return func(script string) string {
		f.t.Helper()
		return f.Exec("repo", "main", "sh", "-ec", "cd /repo; "+script)
	}
}

func (f *fixture) askForBackup(verify bool) {
	f.t.Helper()
	f.edit(fmt.Sprintf(`{backups: [{at: %s, verify: %t}]}`, time.Now().Add(time.Second).UTC().Format(time.RFC3339), verify))
}

func (f *fixture) awaitBackups(what string, holds func(*v1alpha1.BackupStatus) bool) *v1alpha1.Workload {
	f.t.Helper()
	var workload *v1alpha1.Workload
	f.Eventually(what, func(context.Context) error {
		if workload = get[v1alpha1.Workload](f, "w"); !holds(&workload.Status.Backup) {
			return fmt.Errorf("the status has %+v", workload.Status.Backup)
		}
		return nil
	})
	return workload
}

// awaitJobPod returns the pod of a Job once its command has begun.
func (f *fixture) awaitJobPod(job string) *corev1.Pod {
	f.t.Helper()
	var pods corev1.PodList
	f.Eventually("Job "+job+" to have a pod", func(ctx context.Context) error {
		if err := f.Client().List(ctx, &pods, client.MatchingLabels{batchv1.JobNameLabel: job}); err != nil || len(pods.Items) == 0 {
			return fmt.Errorf("it has none: %v", err)
		}
		return nil
	})
	pod := &pods.Items[0]
	f.AwaitLog(pod.Name, slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)[0].Name, "began")
	// A kubelet serves the log before it reports the container, and the operator goes by the report.
	f.AwaitPod(pod.Name, func(pod *corev1.Pod) error {
		if !slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(status corev1.ContainerStatus) bool {
			return status.State.Running != nil || status.State.Terminated != nil
		}) {
			return errors.New("its status shows no container that has started")
		}
		return nil
	})
	return pod
}

// awaitNames waits until these are the names of all the objects of a kind.
func (f *fixture) awaitNames(apiVersion, kind string, want ...string) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("the objects of kind %s to be %v", kind, want), func(ctx context.Context) error {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind + "List"}}
		if err := f.Client().List(ctx, list); err != nil {
			return err
		}
		var got []string
		for _, item := range list.Items {
			got = append(got, item.Name)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("they are %v", got)
		}
		return nil
	})
}

func (f *fixture) wantNoInstance() {
	f.t.Helper()
	var pods corev1.PodList
	if f.check(f.Client().List(f.t.Context(), &pods, client.HasLabels{v1alpha1.LabelWorkload})); len(pods.Items) > 0 {
		f.t.Fatalf("%s has started", pods.Items[0].Name)
	}
}

func (f *fixture) wantValue(want string, pods ...string) {
	f.t.Helper()
	for _, pod := range pods {
		if got := f.Exec(pod, "main", "cat", "/data/value"); got != want {
			f.t.Fatalf("%s has %q, want %q", pod, got, want)
		}
	}
}

func TestScheduledBackupsGetTheirGrantsAndDoNotPileUp(t *testing.T) {
	f := newFixture(t)
	f.generatedClass("")
	f.setSecret(`{key: hunter2}`)
	before := f.run(`{volumes: [{name: data, size: 16Mi}]}`).Status.Revision
	f.edit(`{backup: {image: IMAGE1, memory: 32Mi, cpu: 1m, schedule: "@every 10s", timeZone: Europe/Berlin,
		grants: [{name: key, secret: s, env: {KEY: key}}, {name: tls, secretClass: ` + f.Name + `, mountPath: /tls}],
		command: [sh, -ec, 'echo began; [ "$KEY" = hunter2 ]; [ -s /tls/tls.key ]; ! touch /root; echo "$(id -u) reads $0"', "$(SOURCE)"]}}`)
	pod := f.awaitJobPod("w-backup-1")
	f.AwaitLog(pod.Name, "backup", "1000 reads w-0.w-headless."+f.Name+".svc")
	f.awaitEndpoints("w-headless", "w-0")

	// Requests stand in for the wait for more scheduled times.
	for number := int64(1); number < 4; {
		number = f.awaitBackups("a backup to end", func(s *v1alpha1.BackupStatus) bool {
			return s.Backups.Number >= number && s.Backups.Phase == v1alpha1.JobSucceeded
		}).Status.Backup.Backups.Number + 1
		f.askForBackup(false)
	}
	f.edit(`{backup: {suspend: true}}`)
	last := f.awaitBackups("the last request to be met", func(s *v1alpha1.BackupStatus) bool {
		asked := get[v1alpha1.Workload](f, "w").Spec.Backups[0].At
		return s.Backups.Phase == v1alpha1.JobSucceeded && s.Backups.NextTime == nil && !s.Backups.StartTime.Before(&asked)
	})
	name := func(back int64) string { return fmt.Sprint("w-backup-", last.Status.Backup.Backups.Number-back) }
	f.awaitNames("batch/v1", "Job", slices.Sorted(slices.Values([]string{name(2), name(1), name(0)}))...)
	f.awaitNames("v1", "Secret", "s")
	if status := last.Status; status.Backup.LastFailure != nil || status.Backup.LastSuccess == nil || status.Revision != before {
		t.Errorf("the status has %+v, and the revision was %s", status, before)
	}

	f.edit(`{backup: null}`)
	f.awaitNames("batch/v1", "Job")
	f.AwaitPods("w-0")
}

func TestARolloutWaitsForABackupAndAnInterruptedOneIsRepeated(t *testing.T) {
	f := newFixture(t)
	repo := f.repository()
	f.run(withRepository, backup(""))
	f.Store("w-0", "kept")
	repo("touch pause-backup")
	f.askForBackup(false)
	pod := f.awaitJobPod("w-backup-1")

	f.edit(`{image: IMAGE2}`)
	f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonWaitingForBackup, "w-0 waits until Job w-backup-1")
	f.wantVersions("1")

	// The command exits with 0.
	f.evict(pod.Name)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonBackupFailed, "w-backup-1 was interrupted")
	if status := f.AwaitWorkload("w").Status.Backup; status.LastSuccess != nil || status.LastFailure == nil {
		t.Fatalf("the status has %+v", status)
	}
	f.wantVersions("2")

	// A drain does not wait.
	f.awaitJobPod("w-backup-2")
	if !f.evict("w-0") {
		t.Fatal("w-0 cannot be evicted")
	}
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonBackupFailed, "w-0 stopped while it was being read")
	repo("rm pause-backup")
	f.askForBackup(false)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonAsExpected)
	if got := repo("cat latest"); got != "kept" {
		t.Errorf("the backup has %q", got)
	}

	// The pods of Jobs that have ended must not keep a claim.
	f.edit(`{replicas: 0, volumeRetention: {whenScaled: Delete}}`)
	f.awaitNames("v1", "PersistentVolumeClaim", "repo")
}

func TestAVerificationNoticesAnEmptyBackupAndLeavesNoClaim(t *testing.T) {
	f := newFixture(t)
	f.repository()
	f.run(withRepository, backup(""))
	f.Exec("w-0", "main", "touch", "/data/value")
	f.askForBackup(true)
	failed := f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonVerificationFailed, "container verify exited with code 1", "logs job/w-verify-1 -c verify")
	if status := failed.Status.Backup; status.LastSuccess == nil || status.LastVerified != nil || status.LastFailure == nil {
		t.Errorf("the status has %+v", status)
	}
	f.awaitNames("v1", "PersistentVolumeClaim", "data-w-0", "repo")
	f.AwaitLog(f.awaitJobPod("w-verify-1").Name, "verify", "it is empty")

	f.Store("w-0", "rows")
	f.askForBackup(true)
	f.awaitBackups("a verification to succeed", func(s *v1alpha1.BackupStatus) bool { return s.LastVerified != nil })
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonAsExpected)
	f.awaitNames("v1", "PersistentVolumeClaim", "data-w-0", "repo")
	f.wantValue("rows", "w-0")
	f.Eventually("the verifications' volumes to go", func(ctx context.Context) error {
		var volumes corev1.PersistentVolumeList
		f.check(f.Client().List(ctx, &volumes))
		for _, volume := range volumes.Items {
			if of := volume.Spec.ClaimRef; of != nil && of.Namespace == f.Name && strings.Contains(of.Name, "verify") {
				return fmt.Errorf("%s is %s", volume.Name, volume.Status.Phase)
			}
		}
		return nil
	})
}

func TestNothingStartsUntilARestoreSucceedsAndItRunsOnce(t *testing.T) {
	f := newFixture(t)
	repo := f.repository()
	// The text must reach the command as it is.
	const from = `{replicas: 2, restoreFrom: "a $(PODSTEAD_WORKLOAD) b"}`
	spec := []string{withRepository, backup(`schedule: "@every 10s",`), from}
	f.create(spec...)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRestoreFailed, "nothing starts", "container restore exited with code 1")
	f.wantNoInstance()
	if err := f.tryEdit(`{restoreFrom: null}`); err == nil || !strings.Contains(err.Error(), "would start empty") {
		t.Fatalf("removing restoreFrom gives %v", err)
	}

	// The command exits with 0, and has restored nothing.
	repo(`touch pause-restore; echo rows >'a $(PODSTEAD_WORKLOAD) b'`)
	f.askForBackup(false)
	status := f.awaitBackups("another attempt", func(s *v1alpha1.BackupStatus) bool { return s.Restore.Phase == v1alpha1.JobRunning }).Status
	f.evict(f.awaitJobPod(status.Backup.Restore.Job).Name)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRestoreFailed, "was interrupted")
	f.wantNoInstance()

	repo("rm pause-restore")
	f.edit(`{backups: null}`)
	f.AwaitWorkload("w")
	f.wantValue("rows", "w-0", "w-1")
	f.awaitBackups("the schedule to be held", func(s *v1alpha1.BackupStatus) bool {
		return strings.Contains(s.Backups.Blocked, "podstead backup w") && s.Backups.Number == 0
	})
	if err := f.tryEdit(`{restoreFrom: other}`); err == nil || !strings.Contains(err.Error(), "never runs again") {
		t.Fatalf("changing restoreFrom gives %v", err)
	}

	restores := repo("wc -l <restores")
	f.Store("w-0", "newer")
	f.Delete("w", &v1alpha1.Workload{})
	f.AwaitPods("repo")
	f.create(spec...)
	f.AwaitWorkload("w")
	f.wantValue("newer", "w-0")
	if got := repo("wc -l <restores"); got != restores {
		t.Errorf("the count of restores has gone from %s to %s", restores, got)
	}
}

func TestARestoreNeverWritesToAClaimThatExists(t *testing.T) {
	f := newFixture(t)
	repo := f.repository()
	repo("echo old >latest")
	f.run(withRepository, backup(""))
	f.Store("w-0", "precious")
	if err := f.tryEdit(`{restoreFrom: latest}`); err == nil || !strings.Contains(err.Error(), "only for a new Workload") {
		t.Fatalf("adding restoreFrom gives %v", err)
	}
	f.Delete("w", &v1alpha1.Workload{})
	f.AwaitPods("repo")
	f.create(withRepository, backup(""), `{restoreFrom: latest}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRestoreFailed, "claim data-w-0 exists", "remove restoreFrom")
	f.awaitNames("batch/v1", "Job")
	f.edit(`{restoreFrom: null}`)
	f.AwaitWorkload("w")
	f.wantValue("precious", "w-0")

	// This one is nobody's.
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-other-0}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}`)
	f.check(f.TryApply(t.Context(), f.manifest("other", server, withRepository, backup(""), `{restoreFrom: latest}`)))
	f.awaitCondition("other", v1alpha1.ConditionStalled, v1alpha1.ReasonNameConflict, "data-other-0")
	if job := get[batchv1.Job](f, "other-0-restore-1"); !*job.Spec.Suspend {
		t.Error("the Job runs")
	}
}

func TestOnlyTheRestoredInstanceStartsUntilItLeads(t *testing.T) {
	f := newFixture(t)
	f.repository()("echo rows >latest")
	f.setSecret(`{key: today}`)
	f.create(replicated, withRepository, backup(""), `{restoreFrom: latest,
		grants: [{name: g, secret: s, mountPath: /g, rotation: {prepare: {key: key, command: [sh, -c, 'cat >/data/password']}}}]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonStarting, "w-0 has the restored data, and must lead before w-1 starts, but has yet to say")
	f.awaitNames("v1", "PersistentVolumeClaim", "data-w-0", "repo")
	f.wantValue("rows", "w-0")

	f.Exec("w-0", "main", "touch", "/tmp/leads")
	f.AwaitWorkload("w")
	if got := f.Exec("w-0", "main", "cat", "/data/password"); got != "today" {
		t.Errorf("rotation.prepare has left %q", got)
	}
	f.Store("w-1", "copied")
	f.askForBackup(false)
	if read := f.awaitBackups("a backup", func(s *v1alpha1.BackupStatus) bool { return s.LastSuccess != nil }).Status.Backup.Backups.Instance; read != "w-1" {
		t.Errorf("the backup has read %s", read)
	}
}

func TestAJobThatIsRefusedLeavesTheWorkloadReady(t *testing.T) {
	f := newFixture(t)
	f.run(`{backup: {image: IMAGE1, memory: 32Mi, cpu: 1m, command: ["true"]}}`)
	f.admit(func(pod, _ *corev1.Pod) error {
		if pod.Labels[v1alpha1.LabelJob] != "" {
			return fmt.Errorf("no Jobs here")
		}
		return nil
	})
	f.askForBackup(false)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonBackupFailed, "no Jobs here")
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonServing)
	f.awaitNames("batch/v1", "Job")

	for fragment, want := range map[string]string{
		`{schedule: "3:00"}`: "spec.backup.schedule", `{schedule: "0 3 * * 7"}`: "0-6", `{verify: {schedule: "61 3 * * *", command: [a]}}`: "0-59", `{schedule: "TZ=UTC 0 3 * * *"}`: "backup.timeZone",
		`{timeZone: Berlin}`: "such as Europe/Berlin", `{timeZone: Local}`: "such as Europe/Berlin", `{timeZone: "+01:00"}`: "such as Europe/Berlin",
	} {
		if err := f.tryEdit(`{backup: ` + fragment + `}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", fragment, err)
		}
	}
	f.edit(`{backup: {schedule: "*/15 0,9-17 1-31/2 JAN-jun mon-5", timeZone: America/Argentina/Ushuaia}}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonServing)
}
