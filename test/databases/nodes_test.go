package databases

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func drain(f *fixture) {
	leader := f.settle()
	node := nodes.Node(f.pod(leader).Spec.NodeName)
	f.underWrites("draining the node of "+leader, 1, func() {
		node.Drain(f.t)
		// preStop hands over too, so this tells that the operator did. The status lags if it is killed after each write.
		if !f.labels.demotedBeforeDeletion(leader) {
			f.t.Errorf("%s was evicted before another led", leader)
		}
		node.Uncordon(f.t)
	})
}

func powerLoss(f *fixture) {
	f.loseLeadersNode("power", func(node *cluster.Node) { node.PowerOff(f.t) }, func(node *cluster.Node) { node.PowerOn(f.t) })
}

func partition(f *fixture) {
	f.loseLeadersNode("network", func(node *cluster.Node) { node.Disconnect(f.t) }, func(node *cluster.Node) { node.Connect(f.t) })
}

func (f *fixture) loseLeadersNode(what string, lose, restore func(*cluster.Node)) {
	old := f.pod(f.settle())
	node := nodes.Node(old.Spec.NodeName)
	f.underWrites("the node of "+old.Name+" losing its "+what, 1, func() {
		lose(node)
		f.crashed()
		f.awaitOtherLeader(old.Name)
		f.awaitWrites()
		f.awaitStatus("the status to name "+node.Name, func(status *v1alpha1.WorkloadStatus) bool {
			ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
			return strings.Contains(ready.Message, node.Name) && strings.Contains(ready.Message, "out-of-service")
		})
		f.AwaitPod(old.Name, func(pod *corev1.Pod) error {
			if pod.DeletionTimestamp == nil {
				return errors.New("Kubernetes has not evicted it")
			}
			return nil
		})
		// Its containers may be running, so a successor would be a second pod on its claim.
		f.Cluster.Consistently(f.t, old.Name+" having no successor", 5*time.Second, func(context.Context) error {
			if f.pod(old.Name).UID != old.UID {
				return errors.New("it has one")
			}
			return nil
		})
		restore(node)
	})
}

// step is a line of the operator's log.
type step struct {
	Verb, Object, ResourceVersion string
	DryRun                        bool
}

// killingTheOperator runs a scenario in which the operator is killed after each write, and as each command starts.
func killingTheOperator(scenario func(*fixture)) func(*fixture) {
	// The next operator repeats a command, and must get to see the end of it.
	const repeatTime = 20 * time.Second
	return func(f *fixture) {
		ctx, cancel := context.WithCancel(f.t.Context())
		var running sync.WaitGroup
		killedAt, kills, read := map[step]time.Time{}, 0, len(operator.Log())
		running.Go(func() {
			for tick := time.Tick(5 * time.Millisecond); ctx.Err() == nil; <-tick {
				log, kill := operator.Log(), false
				for line := range strings.Lines(log[read:]) {
					var done step
					if json.Unmarshal([]byte(line), &done) != nil {
						continue
					}
					if done.Verb != "" && !done.DryRun && time.Since(killedAt[done]) > repeatTime {
						killedAt[done], kill = time.Now(), true
					}
				}
				if read = strings.LastIndex(log, "\n") + 1; kill {
					operator.Signal(f.t, syscall.SIGKILL)
					operator, kills, read = nodes.StartAgain(f.t, operator), kills+1, 0
				}
			}
		})
		defer func() {
			cancel()
			running.Wait()
			if f.t.Logf("the operator was killed %d times", kills); kills == 0 {
				f.t.Fail()
			}
		}()
		scenario(f)
	}
}
