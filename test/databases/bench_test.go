package databases

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/test/framework/cluster"
)

// askPeriod is how often a benchmark asks who leads, and so about its precision.
const askPeriod = 25 * time.Millisecond

type samples []time.Duration

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]).Seconds() / 2
}

func (s samples) String() string {
	return fmt.Sprintf("%.2f (%.2f to %.2f)", s.median(), slices.Min(s).Seconds(), slices.Max(s).Seconds())
}

// measure takes the figures under "Replicated databases" in docs/internals/performance.md.
func measure(b *testing.B, f *fixture) {
	var bare, rollout, switchover, failover, statefulSet samples
	spec, last := f.workload().Spec, f.instance(2)
	f.moveLeader(f.instance(0))
	for range *rollouts {
		leader := f.settle()
		bare = append(bare, f.withoutWrites(inTurn(f.ip(leader), f.ip(last)), func() {
			f.handOver(spec.Replication, leader, last)
			f.awaitOtherLeader(leader)
			f.settle()
		}))
		rollout = append(rollout, f.withoutWrites(inTurn(f.serviceIP), func() {
			f.rollOut(func() {
				switchover = append(switchover, f.timeToService(f.awaitSwitchover()))
			})
			f.settle()
		}))
	}
	for range *rollouts {
		leader := f.settle()
		f.withoutWrites(inTurn(f.serviceIP), func() {
			// The probes are then at their resting pace.
			time.Sleep(15 * time.Second)
			resume := f.freeze(f.pod(leader))
			f.crashed()
			failover = append(failover, f.timeToService(f.followers(leader)...))
			f.awaitWrites()
			resume()
			f.settle()
		})
	}

	set := f.becomeStatefulSet()
	usual := f.db.usualRoute(f)
	for range *rollouts {
		f.Eventually(last+" to lead", func(ctx context.Context) error {
			leader, _, err := f.whoLeads(ctx, set.ips())
			if err != nil || leader == last {
				return err
			}
			f.handOver(spec.Replication, leader, last)
			return errors.New(leader + " does")
		})
		set.settle()
		statefulSet = append(statefulSet, f.withoutWrites(usual, set.rollOut))
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(switchover.median(), "s-to-service-in-switchover")
	b.ReportMetric(failover.median(), "s-to-service-in-failover")
	b.ReportMetric(rollout.median()-bare.median(), "s-over-bare-switchover")
	if statefulSet.median() > 0 {
		b.ReportMetric(rollout.median()/statefulSet.median(), "of-statefulset")
	}
	fmt.Printf("%s, in seconds: to the Service in a switchover %s and a failover %s; without writes in a bare switchover %s, a rollout %s and a StatefulSet's %s\n",
		f.name, switchover, failover, bare, rollout, statefulSet)
}

func (f *fixture) withoutWrites(to route, event func()) time.Duration {
	f.t.Helper()
	stop := f.writer.start(f.t.Context(), to)
	defer stop()
	f.awaitWrites()
	event()
	f.awaitWrites()
	stop()
	return f.writer.withoutWrites
}

// handOver runs the switchover command as a person would. Only the database's own answer tells whether it worked.
func (f *fixture) handOver(spec *v1alpha1.Replication, leader, candidate string) {
	argv := render.Expand(spec.Switchover, map[string]string{render.VarLeader: leader, render.VarCandidate: candidate})
	if _, err := f.TryExec(f.t.Context(), leader, v1alpha1.MainContainer, argv...); err != nil {
		f.t.Log(err)
	}
}

// whoLeads asks instances, whose addresses it is given by name.
func (f *fixture) whoLeads(ctx context.Context, ips map[string]string) (name, id string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for name, ip := range ips {
		if id, leads, _ := f.db.identify(ctx, ip); leads {
			return name, id, nil
		}
	}
	return "", "", errors.New("none says that it leads")
}

// timeToService is from one of the candidates saying that it leads until a new connection to the Service reaches it.
func (f *fixture) timeToService(candidates ...string) time.Duration {
	f.t.Helper()
	ips := map[string]string{}
	for _, name := range candidates {
		ips[name] = f.ip(name)
	}
	ctx, cancel := context.WithTimeout(f.t.Context(), cluster.Timeout)
	defer cancel()
	var leader string
	var named time.Time
	for tick := time.Tick(askPeriod); leader == ""; <-tick {
		check(f.t, ctx.Err())
		named = time.Now()
		_, leader, _ = f.whoLeads(ctx, ips)
	}
	// Each attempt has a goroutine, since one that goes to a frozen leader hangs.
	reached := make(chan time.Time, 1)
	for tick := time.Tick(askPeriod); ; {
		go func(began time.Time) {
			if id, _, err := f.db.identify(ctx, f.serviceIP); err == nil && id == leader {
				select {
				case reached <- began:
				default:
				}
			}
		}(time.Now())
		select {
		case at := <-reached:
			return at.Sub(named)
		case <-ctx.Done():
			f.t.Fatal("the Service does not reach the new leader")
		case <-tick:
		}
	}
}
