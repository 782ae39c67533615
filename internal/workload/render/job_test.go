package render

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

const withBackup = `{volumes: [{name: data, size: 1Gi, mountPath: /data}], backup: {image: tool, memory: 1Mi, cpu: 1m, args: [a], restore: [load], verify: {command: [count]}}}`

func jobPod(t *testing.T, kind v1alpha1.JobKind, fragments ...string) *corev1.Pod {
	t.Helper()
	workload := workloadWith(t, append([]string{withBackup}, fragments...)...)
	templates := Templates(&workload.Spec)
	if problems := Validate(workload, templates); len(problems) > 0 {
		t.Fatal(problems)
	}
	return JobFor{Kind: kind, Number: 1, Instance: instance.New(workload, "", 0), Template: templates[""], Node: "n"}.Pod(workload)
}

func TestAJobTakesNothingThatIsMains(t *testing.T) {
	pod := jobPod(t, v1alpha1.JobBackup, `{hardening: {user: 7, group: 8}, grants: [{name: g, secret: s, mountPath: /g}],
		pod: {labels: {app: db}, annotations: {a: b}, serviceAccountName: db, extraEnv: [{name: A, value: b}], hostNetwork: true, extraVolumes: [{name: unused, emptyDir: {}}]}}`)
	container := pod.Spec.Containers[0]
	wantYAML(t, pod.Labels, `{podstead.dev/job: backup, podstead.dev/job-of: `+pod.Labels[v1alpha1.LabelJobOf]+`}`)
	if len(pod.Annotations)+len(pod.Spec.Volumes)+len(container.VolumeMounts) > 0 || len(container.Env) != 3 || pod.Spec.HostNetwork || pod.Spec.Affinity != nil {
		t.Errorf("the pod is %v", pod)
	}
	wantYAML(t, container.SecurityContext, `{runAsUser: 7, runAsGroup: 8, runAsNonRoot: true, readOnlyRootFilesystem: true,
		allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}`)
}

func TestMountsOfJobs(t *testing.T) {
	const more = `{volumes: [{}, {name: wal, size: 1Gi, mountPath: /wal}], backup: {volumeMounts: [{name: data, mountPath: /in, readOnly: true}]}}`
	backup := jobPod(t, v1alpha1.JobBackup, more).Spec
	wantYAML(t, backup.Containers[0].VolumeMounts, `[{name: data, mountPath: /in, readOnly: true}]`)
	wantYAML(t, backup.Affinity, `{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: ["n"]}]}]}}}`)

	verify := jobPod(t, v1alpha1.JobVerify, more)
	for _, container := range []corev1.Container{jobPod(t, v1alpha1.JobRestore, more).Spec.Containers[0], verify.Spec.InitContainers[0], verify.Spec.Containers[0]} {
		wantYAML(t, container.VolumeMounts, `[{name: data, mountPath: /in}, {name: wal, mountPath: /wal}]`)
		if len(container.Args) > 0 {
			t.Errorf("%s has the backup's arguments", container.Name)
		}
	}
	for _, volume := range verify.Spec.Volumes {
		if got := volume.PersistentVolumeClaim.ClaimName; got != volume.Name+"-"+verify.Name+".job" {
			t.Errorf("a verification mounts %s", got)
		}
	}
}

func TestARestoreIsPlacedAsItsInstanceMustBe(t *testing.T) {
	const spec = `{memory: 2Gi, cpu: 3, pod: {labels: {app: db},
		topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, labelSelector: {matchLabels: {app: db}}}],
		affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
			{topologyKey: host, labelSelector: {matchLabels: {app: db}}}, {topologyKey: host, labelSelector: {matchLabels: {app: other}}}]}}}}`
	pod := jobPod(t, v1alpha1.JobRestore, spec)
	restores := `{matchLabels: {podstead.dev/job: restore, podstead.dev/job-of: ` + pod.Labels[v1alpha1.LabelJobOf] + `}}`
	wantYAML(t, pod.Spec.Containers[0].Resources, `{requests: {memory: 2Gi, cpu: 3}, limits: {memory: 2Gi}}`)
	wantYAML(t, pod.Spec.TopologySpreadConstraints[0].LabelSelector, restores)
	terms := PodAffinityTerms(pod.Spec.Affinity)
	wantYAML(t, terms[0].LabelSelector, restores)
	wantYAML(t, terms[1].LabelSelector, `{matchLabels: {app: other}}`)

	if verify := jobPod(t, v1alpha1.JobVerify, spec).Spec; verify.Affinity != nil || verify.TopologySpreadConstraints != nil {
		t.Errorf("a verification has %v and %v", verify.Affinity, verify.TopologySpreadConstraints)
	}
}

func TestJobsOfLongNamesAreValidAndDistinct(t *testing.T) {
	seen := sets.New[string]()
	for _, last := range []string{"a", "b"} {
		workload := workloadWith(t)
		workload.Name = strings.Repeat("x", 51) + last
		for _, kind := range JobKinds {
			for _, number := range []int64{1, 1000, 1 << 40} {
				name := JobFor{Kind: kind, Number: number, Instance: instance.New(workload, "", 9999)}.Name(workload)
				if len(validation.IsDNS1123Label(name)) > 0 || seen.Has(name) {
					t.Errorf("%s is invalid, or taken", name)
				}
				seen.Insert(name)
			}
		}
	}
}

func TestValidateBackup(t *testing.T) {
	for fragment, want := range map[string]string{
		`backup: {schedule: "0 25 * * *"}`:                                  `spec.backup.schedule: Invalid value: "0 25 * * *": end of range (25) above maximum (23): 25; give minute`,
		`backup: {schedule: "0 0 30 2 *"}`:                                  "no such date",
		`backup: {schedule: "@every 1s"}`:                                   "at least 10s",
		`backup: {schedule: "TZ=UTC"}`:                                      "spec.backup.schedule",
		`backup: {verify: {schedule: "@sometimes"}}`:                        "spec.backup.verify.schedule",
		`backup: {timeZone: Local}`:                                         "spec.backup.timeZone",
		`backup: {command: [save, "$(FROM)"]}`:                              "spec.backup.command[1]",
		`backup: {restore: [load, "$(from)"]}`:                              "use $(FROM)",
		`backup: {env: [{name: SOURCE, value: a}]}`:                         "the operator sets this variable",
		`backup: {volumeMounts: [{name: none, mountPath: /a}]}`:             "no such volume",
		`backup: {hardening: {writablePaths: [/data]}}`:                     "are mounted here",
		`backup: {grants: [{name: g, secretClass: c, scope: [node]}]}`:      "before it has a node",
		`backup: {grants: [{name: g, secret: s, rotation: {prepare: {}}}]}`: "spec.backup.grants[0].rotation.prepare",
		`volumes: null`: "no claims to fill",
		`volumes: [{accessModes: [ReadWriteOncePod]}], backup: {volumeMounts: [{name: data, mountPath: /a}]}`: "ReadWriteOncePod",
		`backup: {schedule: " 0 0 29 2 * ", command: ["$$(FROM)", "$(SOURCE)", "$(date)"]}`:                   "",
	} {
		workload := workloadWith(t, withBackup, "{"+fragment+"}")
		if got := Validate(workload, Templates(&workload.Spec)).ToAggregate(); (got == nil) != (want == "") || got != nil && !strings.Contains(got.Error(), want) {
			t.Errorf("%s: got %v, want %q", fragment, got, want)
		}
	}
}

func TestBackupsAreNotInTheHistory(t *testing.T) {
	plain, with := workloadWith(t, withBackup, `{backup: null}`), workloadWith(t, withBackup, `{restoreFrom: latest, backups: [{at: "2030-01-01T00:00:00Z"}]}`)
	before, after := History(plain, Templates(&plain.Spec)), History(with, Templates(&with.Spec))
	if before.Name != after.Name || string(before.Data.Raw) != string(after.Data.Raw) {
		t.Errorf("%s has become %s", before.Data.Raw, after.Data.Raw)
	}
}
