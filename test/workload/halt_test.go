package workload

import (
	"context"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestAPodThatIsLostDuringAHaltedRolloutKeepsItsRevision(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, `{replicas: 2, initContainers: [{name: slow, image: IMAGE1, command: [sleep, "2"], SMALL}]}`)
	good := f.pod("w-0")
	f.edit(`{command: ["false"]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonRollingOut, "w-1", "exited with code 1")
	f.Delete("w-0", &corev1.Pod{})
	f.awaitReplaced("w-0", good.UID)
	if got := f.pod("w-0").Labels[v1alpha1.LabelRevision]; got != good.Labels[v1alpha1.LabelRevision] {
		t.Errorf("it came back on revision %s", got)
	}
}

func TestARevisionThatCrashesOnceItIsReadyStopsAtOneInstance(t *testing.T) {
	f := newFixture(t)
	f.run(withVolume, noDrain, `{replicas: 2}`)
	before := f.containers()
	f.edit(`{command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h / & until [ -e /data/crash ]; do sleep 0.2; done; exit 1"]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonRollingOut, "w-1 must serve for 30s")
	_, _ = f.TryExec(t.Context(), "w-1", "main", "touch", "/data/crash")
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonRollingOut, "w-1", "exited with code 1")
	f.wantRestarted(before, "w-1")
}

func TestAPasswordThatBreaksASidecarReachesOneInstance(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: good}`)
	f.run(`{replicas: 3, sidecars: [{name: side, image: IMAGE1, SMALL, grants: [{name: g, secret: s, env: {VALUE: key}}],
		command: [sh, -c, '[ $VALUE != bad ] || exit 1; trap exit TERM; sleep inf & wait']}]}`)
	before := f.containers()
	f.setSecret(`{key: bad}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonRotating, "halted", "in w-2", "correct Secret s")
	f.wantRestarted(before, "w-2/side")
	f.setSecret(`{key: better}`)
	f.awaitOutput("w-0", "side", "printf $VALUE", "better")
}

func TestCertificatesAreRenewedWhileAnInstanceIsDown(t *testing.T) {
	f := newFixture(t)
	f.generatedClass(``)
	f.create(noDrain, f.tlsGrant(`lifetime: 30s`), `{replicas: 2, command: [sh, -c, 'trap exit TERM; [ $(hostname) = w-0 ] || httpd -p 8080 -h /; sleep inf & wait']}`)
	first := cluster.ContainerStatus(f.AwaitPod("w-1", cluster.Ready), "main").ContainerID
	f.Eventually("w-1 to restart with a valid certificate", func(ctx context.Context) error {
		// On a slow node the restart comes too late, and the pod is replaced.
		var pod corev1.Pod
		if err := f.Get(ctx, "w-1", &pod); err != nil {
			return err
		}
		if status := cluster.ContainerStatus(&pod, "main"); status.ContainerID == first || !status.Ready {
			return fmt.Errorf("it has not")
		}
		return nil
	})
	if leaf := f.certificate("w-1"); leaf.NotAfter.Before(time.Now()) {
		t.Errorf("its certificate expired at %s", leaf.NotAfter)
	}
	f.awaitEvent(v1alpha1.ReasonRenewalOverdue, "w-0")
}
