package workload

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestAContainerNeverKeepsWhatItReadAtItsStart(t *testing.T) {
	const (
		grow, relabel = `{memory: 48Mi}`, `{pod: {labels: {tier: new}}}`
		limit         = `resourceFieldRef: {containerName: main, resource: limits.memory, divisor: 1Mi}`
		tier          = `fieldRef: {fieldPath: "metadata.labels['tier']"}`
		variable      = `tr '\0' '\n' </proc/1/environ | grep ^A=`
		files         = `pod: {extraVolumes: [{name: v, downwardAPI: {items: [{path: limit, ` + limit + `}]}}]}`
	)
	for name, c := range map[string]struct{ spec, edit, script, want, disturbed string }{
		"a limit in a variable":    {`{env: [{name: A, valueFrom: {` + limit + `}}]}`, grow, variable, "A=48", "w-0"},
		"a label in a variable":    {`{env: [{name: A, valueFrom: {` + tier + `}}]}`, relabel, variable, "A=new", "w-0"},
		"a label with a new image": {`{env: [{name: A, valueFrom: {` + tier + `}}]}`, `{image: IMAGE2, pod: {labels: {tier: new}}}`, variable, "A=new", "w-0/main"},
		"a file under subPath":     {`{volumeMounts: [{name: v, mountPath: /limit, subPath: limit}], ` + files + `}`, grow, "cat /limit", "48", "w-0"},
		"the size of a tmpfs": {`{volumeMounts: [{name: v, mountPath: /v}], pod: {extraVolumes: [{name: v, emptyDir: {medium: Memory}}]}}`,
			grow, `grep ' /v ' /proc/mounts | grep -o 'size=[0-9]*k'`, "size=49152k", "w-0"},
		"what an init container wrote": {`{volumeMounts: [{name: v, mountPath: /v}], pod: {extraVolumes: [{name: v, emptyDir: {}}]},
			initContainers: [{name: init, image: IMAGE1, SMALL, env: [{name: A, valueFrom: {` + limit + `}}],
				command: [sh, -c, "echo $(A) >/v/heap"], volumeMounts: [{name: v, mountPath: /v}]}]}`, grow, "cat /v/heap", "48", "w-0"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run(noDrain, c.spec)
			f.change(c.edit, c.disturbed)
			if got := f.Exec("w-0", "main", "sh", "-c", c.script); got != c.want {
				t.Errorf("it is Ready with %q, want %q", got, c.want)
			}
		})
	}

	t.Run("a file that the node refreshes", func(t *testing.T) {
		f := newFixture(t)
		f.run(noDrain, `{volumeMounts: [{name: v, mountPath: /v}], `+files+`}`)
		f.change(grow)
		f.Eventually("the file to have the new limit", func(ctx context.Context) error {
			if got, err := f.TryExec(ctx, "w-0", "main", "cat", "/v/limit"); got != "48" {
				return fmt.Errorf("it has %q (%v)", got, err)
			}
			return nil
		})
	})
}

func TestANewChecksumBringsNewConfiguration(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {LEVEL: quiet}}`)
	f.run(noDrain, `{envFrom: [{configMapRef: {name: settings}}], pod: {annotations: {checksum/config: a}}}`)
	f.check(f.patch(&corev1.ConfigMap{}, "settings", `{"data": {"LEVEL": "loud"}}`))
	f.change(`{pod: {annotations: {checksum/config: b}}}`, "w-0")
	if got := f.Exec("w-0", "main", "sh", "-c", "echo $LEVEL"); got != "loud" {
		t.Errorf("it is Ready with LEVEL=%s", got)
	}
}
