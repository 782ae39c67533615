package workload

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// setSecret writes Secret s.
func (f *fixture) setSecret(data string) {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: %s}`, data)
}

// awaitOutput waits until a shell command prints want, and every rotation is over.
func (f *fixture) awaitOutput(pod, container, script, want string) []v1alpha1.GrantStatus {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("%s in %s/%s to print %q", script, pod, container, want), func(ctx context.Context) error {
		got, err := f.TryExec(ctx, pod, container, "sh", "-c", script)
		if err == nil && got != want {
			return fmt.Errorf("it prints %q", got)
		}
		return err
	})
	return f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonAsExpected).Status.Grants
}

func TestEachToleranceDisturbsWhatItAllows(t *testing.T) {
	// The container notes what it read when it started, so a restart that came before the new content would show.
	const noteAndIdle = `command: [sh, -c, 'echo $VALUE $(cat /g/key /one 2>/dev/null) >/tmp/read; trap exit TERM; sleep inf & wait']`
	for name, c := range map[string]struct {
		grant, shows string
		disturbed    []string
		proof        v1alpha1.Proof
	}{
		"restart, for a variable":  {`env: {VALUE: key}`, "cat /tmp/read", []string{"w-0/side"}, v1alpha1.ProofConfirmed},
		"restart, for a directory": {`mountPath: /g`, "cat /tmp/read", []string{"w-0/side"}, v1alpha1.ProofConfirmed},
		"restart, for a subPath":   {`mountPath: /one, subPath: key`, "cat /tmp/read", []string{"w-0/side"}, v1alpha1.ProofConfirmed},
		"reload":                   {`mountPath: /g, rotation: {tolerates: reload, command: [cp, /g/key, /tmp/read]}`, "cat /tmp/read", nil, v1alpha1.ProofConfirmed},
		"replace":                  {`env: {VALUE: key}, rotation: {tolerates: replace}`, "cat /tmp/read", []string{"w-0"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.setSecret(`{key: first}`)
			f.run(noDrain, `{sidecars: [{name: side, image: IMAGE1, memory: 32Mi, cpu: 1m, hardening: {user: 1000, writablePaths: [/tmp]}, `+
				noteAndIdle+`, grants: [{name: g, secret: s, `+c.grant+`}]}]}`)
			before := f.containers()
			f.setSecret(`{key: second}`)
			grants := f.awaitOutput("w-0", "side", c.shows, "second")
			f.wantRestarted(before, c.disturbed...)
			if len(grants) != 1 || grants[0].Container != "side" || grants[0].Pending != 0 || grants[0].LastRotationProof != c.proof {
				t.Errorf("the status says %+v", grants)
			}
		})
	}
}

// The operator has such a Secret in another cache than the rest.
func TestASourceMayHaveAnotherWorkloadsLabel(t *testing.T) {
	f := newFixture(t)
	set := func(value string) {
		f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: s, labels: {%s: other}}, stringData: {key: %s}}`, v1alpha1.LabelWorkload, value)
	}
	set("first")
	f.run(noDrain, `{grants: [{name: g, secret: s, env: {VALUE: key}}]}`)
	set("second")
	f.awaitOutput("w-0", "main", "echo $VALUE", "second")
}

func TestFilesThatCannotBeReadBackAreGivenTimeToSettle(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: first}`)
	f.run(`{command: [/bin/sh, -c, "trap exit TERM; /bin/httpd -f -p 8080 -h / & wait"], env: [{name: PATH, value: /nowhere}],
		grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: reload}}]}`)
	before := f.containers()
	f.setSecret(`{key: second}`)
	f.awaitEvent("Rotated", "grant g of main in w-0")
	if got := f.Exec("w-0", "main", "/bin/cat", "/g/key"); got != "second" {
		t.Errorf("the rotation counts as done, but the file holds %q", got)
	}
	if grants := f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonAsExpected).Status.Grants; grants[0].LastRotationProof != v1alpha1.ProofSettled {
		t.Errorf("the status says %+v", grants)
	}
	f.wantRestarted(before)
}

func TestOnlyUsedKeysCountAndChangesTogetherCostOneRestart(t *testing.T) {
	f := newFixture(t)
	const password = "correct-horse-battery"
	setConfig := func(value string) {
		f.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {level: %s}}`, value)
	}
	f.setSecret(`{used: first, unused: first, frozen: first}`)
	setConfig("first")
	f.run(`{replicas: 2, grants: [{name: a, secret: s, env: {A: used}}, {name: b, configMap: c, mountPath: /b},
		{name: c, secret: s, env: {C: frozen}, rotation: {tolerates: ignore}}]}`)
	f.watchServing(1)
	stop := f.traffic()

	f.setSecret(`{used: first, unused: second, frozen: second}`)
	f.change(`{pod: {labels: {after: that}}}`)
	if grants := get[v1alpha1.Workload](f, "w").Status.Grants; grants[0].Pending+grants[2].Pending > 0 {
		t.Errorf("the status says %+v", grants)
	}

	f.setSecret(`{used: ` + password + `, unused: second, frozen: second}`)
	setConfig("second")
	for _, pod := range []string{"w-1", "w-0"} {
		f.awaitOutput(pod, "main", "echo $A $(cat /b/level) $C", password+" second first")
		if restarts := cluster.ContainerStatus(f.pod(pod), "main").RestartCount; restarts != 1 {
			t.Errorf("main of %s restarted %d times", pod, restarts)
		}
	}
	f.WantNoFailure(stop)
	f.wantKeptSecret(password)
}

// wantKeptSecret searches all that the operator writes, but the data of Secrets.
func (f *fixture) wantKeptSecret(value string) {
	f.t.Helper()
	sum := sha256.Sum256([]byte(value))
	secrets := &corev1.SecretList{}
	for _, list := range []client.ObjectList{&v1alpha1.WorkloadList{}, &corev1.PodList{}, &corev1.EventList{}, &appsv1.ControllerRevisionList{}, secrets} {
		f.check(f.Client().List(f.t.Context(), list))
		for i := range secrets.Items {
			secrets.Items[i].Data = nil
		}
		text, err := json.Marshal(list)
		f.check(err)
		for _, form := range []string{value, base64.StdEncoding.EncodeToString([]byte(value)), hex.EncodeToString(sum[:6])} {
			if strings.Contains(string(text), form) {
				f.t.Errorf("a %T holds %s", list, form)
			}
		}
	}
}

func TestAChangeToAnInitContainersGrantReplacesThePod(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: first}`)
	f.run(noDrain, withVolume, `{initContainers: [{name: init, image: IMAGE1, SMALL, command: [cp, /g/key, /data/read],
		volumeMounts: [{name: data, mountPath: /data}], grants: [{name: g, secret: s, mountPath: /g}]}]}`)
	before := f.containers()
	f.setSecret(`{key: second}`)
	f.awaitOutput("w-0", "main", "cat /data/read", "second")
	f.wantRestarted(before, "w-0")
}

func TestAnInstanceComesBackWhileItsSourceIsMissing(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: first}`)
	f.run(`{grants: [{name: g, secret: s, mountPath: /g}]}`)
	f.Delete("s", &corev1.Secret{})
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonGrantUnavailable, "Secret s")
	f.Delete("w-0", &corev1.Pod{})
	f.awaitOutput("w-0", "main", "cat /g/key", "first")
}
