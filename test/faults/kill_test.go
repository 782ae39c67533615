package faults

import (
	"testing"
	"time"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestKillsDuringRolloutsAndRotations(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		random, rounds := seeded(t), setting(t, "PODSTEAD_FAULTS_ROUNDS")
		pause := func(longest time.Duration) { time.Sleep(time.Duration(random.Float64() * float64(longest))) }
		f := newFixture(t, s)
		var turns []int
		var startTook time.Duration
		for kills := 0; kills < rounds; turns = turns[1:] {
			if len(turns) == 0 {
				turns = random.Perm(len(changes))
			}
			f.plan(changes[turns[0]])
			// With three kills at most for each, 30 reach every change. Small counts are likelier, or short changes would meet none.
			for last := min(kills+3, rounds); kills < last && f.interrupt(1+random.IntN(1+random.IntN(24))); {
				pause(100 * time.Millisecond)
				s.Kill(t)
				kills++
				f.logf("kill %d", kills)
				pause(3 * time.Second)
				if random.IntN(4) == 0 {
					s.Launch(t)
					pause(startTook)
					s.Kill(t)
					f.logf("and another, of the next start")
				}
				began := time.Now()
				s.Up(t)
				startTook = time.Since(began)
			}
			f.ns.Eventually("convergence", f.converged)
		}
		f.finish()
	})
}
