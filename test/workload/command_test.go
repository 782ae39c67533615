package workload

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// hangingGrant has a command that notes each of its starts, and hangs until /tmp/go exists.
const hangingGrant = `{hardening: {user: 1000, writablePaths: [/tmp]}, grants: [{name: g, secret: s, mountPath: /g,
	rotation: {tolerates: reload, command: [sh, -c, 'echo started >>/tmp/starts; [ -e /tmp/go ] || exec sleep 3600; cp /g/key /tmp/read']}}]}`

func TestAHungCommandHoldsUpNothingAndIsNotStartedOverAndOver(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: first}`)
	f.run(`{replicas: 2}`, hangingGrant)
	f.setSecret(`{key: second}`)
	starts := func(ctx context.Context) error {
		if got, err := f.TryExec(ctx, "w-1", "main", "cat", "/tmp/starts"); err != nil || got != "started" {
			return fmt.Errorf("it has noted %q: %w", got, err)
		}
		return nil
	}
	f.Eventually("the command to start", starts)

	lost := f.pod("w-0")
	f.delete("w-0", &corev1.Pod{}, metav1.DeletePropagationBackground)
	f.AwaitPod("w-0", func(pod *corev1.Pod) error {
		if pod.UID == lost.UID {
			return fmt.Errorf("it is the old pod")
		}
		return cluster.Ready(pod)
	})
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonRotationFailing, "w-1")
	f.awaitEvent(v1alpha1.ReasonRotationFailing, "has not ended within 30s")
	f.check(starts(t.Context()))

	// What the status advises.
	f.setSecret(`{key: third}`)
	f.Exec("w-1", "main", "sh", "-c", "touch /tmp/go; kill $(ps -o pid,args | awk '$2 == \"sleep\" && $3 == 3600 {print $1}')")
	f.Exec("w-0", "main", "sh", "-c", "touch /tmp/go; kill $(ps -o pid,args | awk '$2 == \"sleep\" && $3 == 3600 {print $1}') 2>/dev/null; true")
	f.awaitOutput("w-1", "main", "cat /tmp/read", "third")
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonAsExpected)
}

func TestAKeyThatIsRemovedIsGoneBeforeTheReload(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: first, revoked: old}`)
	f.run(`{hardening: {user: 1000, writablePaths: [/tmp]}, grants: [{name: g, secret: s, mountPath: /g,
		rotation: {tolerates: reload, command: [sh, -c, 'cat /g/* >/tmp/read; true']}}]}`)
	f.check(f.patch(&corev1.Secret{}, "s", `{"data": {"revoked": null}}`))
	if grants := f.awaitOutput("w-0", "main", "cat /tmp/read", "first"); grants[0].LastRotationProof != v1alpha1.ProofConfirmed {
		t.Errorf("the status says %+v", grants)
	}
}
