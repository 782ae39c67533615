package upgrade

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// Each Workload has a Secret and a SecretClass of its own name. Each container notes its starts in the
// volume, which main serves. While the volume holds a file named block, a main that starts does not
// become ready and the reload command fails. That keeps a change halfway for as long as the test likes.
const workloadObjects = `
{apiVersion: v1, kind: Secret, metadata: {name: %[1]s}, stringData: {password: old}}
---
apiVersion: podstead.dev/v1alpha1
kind: SecretClass
metadata: {name: %[1]s}
spec: {allowedNamespaces: {}, autoTls: {ca: {secretName: %[1]s, autoGenerate: true}}}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  image: %[3]s
  command:
    - sh
    - -c
    - |
      trap exit TERM
      echo "image=$(cat /version) setting=$SETTING password=$PASSWORD" >>/data/main
      cat /tls/tls.crt /tls/ca.crt >/data/loaded
      while [ -e /data/block ]; do sleep 0.2; done
      httpd -f -p 8080 -h /data & wait
  env: [{name: SETTING, value: old}]
  memory: 32Mi
  cpu: 1m
  provides: {http: 8080}
  hardening: {user: 1000}
  probes:
    readiness: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
  volumes: [{name: data, size: 16Mi, mountPath: /data}]
  rollout: {drainSeconds: 0}
  pod: {disruptionBudget: {maxUnavailable: 1}}
  grants:
    - {name: password, secret: %[1]s, env: {PASSWORD: password}}
    - name: tls
      secretClass: %[1]s
      mountPath: /tls
      rotation: {tolerates: reload, command: [sh, -c, "[ ! -e /data/block ] && cat /tls/tls.crt /tls/ca.crt >/data/loaded"]}
  sidecars:
    - name: side
      image: %[3]s
      command: [sh, -c, "trap exit TERM; echo started >>/data/side; sleep inf & wait"]
      memory: 32Mi
      cpu: 1m
      hardening: {user: 1000}
      volumeMounts: [{name: data, mountPath: /data}]
      grants: [{name: tls, secretClass: %[1]s, mountPath: /tls, rotation: {tolerates: reload}}]
`

const firstStart = "image=1 setting=old password=old"

// workload is one Workload, and what its change does to each instance.
type workload struct {
	name     string
	replicas int
	// secondStart is what main notes once the change has restarted it, if it does.
	secondStart  string
	replacesPods bool
	// restarted is how many instances, from the highest ordinal, have restarted when the old release stops.
	restarted int
	// blocked is the instance that keeps the change from going on.
	blocked string
}

var workloads = []workload{
	{name: "unchanged", replicas: 1},
	{name: "new-setting", replicas: 3, secondStart: "image=1 setting=new password=old", replacesPods: true, restarted: 2, blocked: "new-setting-1"},
	{name: "new-image", replicas: 2, secondStart: "image=2 setting=old password=old", restarted: 1, blocked: "new-image-1"},
	{name: "draining", replicas: 2, secondStart: "image=2 setting=old password=old"},
	{name: "new-password", replicas: 2, secondStart: "image=1 setting=old password=new", restarted: 1, blocked: "new-password-1"},
	{name: "new-authority", replicas: 2, blocked: "new-authority-0"},
}

// drained is the instance that is out of its Service, but still runs, when the old release stops.
const drained = "draining-1"

func (w workload) instance(ordinal int) string { return fmt.Sprint(w.name, "-", ordinal) }

// fixture is the namespace that holds the workloads.
type fixture struct {
	*cluster.Namespace
	t *testing.T
	// atRest is the inventory from before any change.
	atRest map[string]string
	// oldAuthority is the root that the class new-authority began with.
	oldAuthority []byte
}

// deploy runs the workloads, and stores each instance's name in its volume.
func deploy(t *testing.T, c *cluster.Cluster) *fixture {
	f := &fixture{Namespace: c.Namespace(t), t: t}
	for _, w := range workloads {
		f.Apply(workloadObjects, w.name, w.replicas, c.Busybox(t, "1"))
	}
	for _, w := range workloads {
		f.AwaitWorkload(w.name)
		for i := range w.replicas {
			f.Store(w.instance(i), w.instance(i))
		}
	}
	loaded, err := f.loadedCertificates(t.Context(), "new-authority-0")
	f.check(err)
	f.atRest, f.oldAuthority = f.inventory(), loaded[1].Raw
	return f
}

// beginChanges returns once every change has gone as far as it can.
func (f *fixture) beginChanges() {
	for _, w := range workloads {
		if w.blocked != "" {
			f.Exec(w.blocked, "side", "touch", "/data/block")
		}
	}
	image := f.Cluster.Busybox(f.t, "2")
	f.edit("new-setting", `{"env": [{"name": "SETTING", "value": "new"}]}`)
	f.edit("new-image", `{"image": "`+image+`"}`)
	f.edit("draining", `{"image": "`+image+`", "rollout": {"drainSeconds": 600}}`)
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: new-password}, stringData: {password: new}}`)
	f.check(f.Cluster.Client.Delete(f.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.OperatorNamespace, Name: "new-authority"}}))
	f.Eventually("every change to be halfway", f.halfway)
}

// awaitOperator returns once an operator has looked at every Workload anew. It changes a field that disturbs nothing.
func (f *fixture) awaitOperator() {
	for _, w := range workloads {
		f.edit(w.name, `{"rollout": {"progressDeadlineSeconds": 900}}`)
		f.Eventually("the operator to see "+w.name, func(ctx context.Context) error {
			var seen v1alpha1.Workload
			if err := f.Get(ctx, w.name, &seen); err != nil || seen.Status.ObservedGeneration == seen.Generation {
				return err
			}
			return fmt.Errorf("it has seen generation %d of %d", seen.Status.ObservedGeneration, seen.Generation)
		})
	}
}

func (f *fixture) unblock() {
	for _, w := range workloads {
		if w.blocked != "" {
			f.Exec(w.blocked, "side", "rm", "/data/block")
		}
	}
	f.endDrain()
}

func (f *fixture) endDrain() { f.edit("draining", `{"rollout": {"drainSeconds": 0}}`) }

func (f *fixture) edit(name, spec string) {
	f.t.Helper()
	object := &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Name: name}}
	f.check(f.Client().Patch(f.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(`{"spec": `+spec+`}`))))
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
