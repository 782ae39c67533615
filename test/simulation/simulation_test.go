// Package simulation runs the real reconciler in a model of a cluster: through seeded
// runs of random faults, and on objects as earlier releases stored them. See docs/internals/faults.md.
package simulation

import (
	"cmp"
	"flag"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
)

var (
	seeds  = flag.Uint64("seeds", 0, "how many seeds to run, if not each test's usual number")
	first  = flag.Uint64("first", 1, "the first seed to run")
	replay = flag.Uint64("seed", 0, "run this seed alone, and print its trace")
	only   = flag.String("invariant", "", "check only this one, by its name in docs/internals/faults.md")
	survey = flag.Bool("survey", false, "go on after a seed has failed, and print no trace")
)

// A seed has so many disturbances, or else a long fault and then fewer.
const disturbances, afterLongFault = 9, 3

// simulate runs one seed until it is at rest, or breaks an invariant.
func simulate(seed uint64, tracing bool) *scenario {
	return newScenario(seed, tracing, 0).simulate()
}

func (s *scenario) simulate() *scenario {
	defer s.operator.commands.abandon()
	c := s.checker
	// Most begin from a Workload that serves, since only that has something to lose.
	if s.chance(85) {
		s.run(8 * time.Second)
	}
	if s.longFault == nil {
		s.chaos(disturbances)
	} else {
		s.longFault()
		s.focus = nil
		s.chaos(afterLongFault)
	}
	if c.violation != nil {
		return s
	}
	s.endFaults()
	s.giveUpDeletedClaims()
	s.settleLostNode()
	problem := s.awaitRest(c.unmet)
	if problem != "" && s.resumeHaltedRollout() {
		problem = s.awaitRest(c.unmet)
	}
	if problem != "" {
		c.fail(converges, "%s", problem)
	}
	return s
}

func (s *scenario) chaos(count int) {
	s.inChaos = true
	for i := 0; i < count && s.checker.violation == nil; i++ {
		s.disturb()
		s.runFor(s.upTo(pick(s.world, time.Second, 5*time.Second, 10*time.Second, 30*time.Second)))
	}
}

// runFor lets time pass, unless an invariant is broken.
func (s *scenario) runFor(period time.Duration) {
	for end := s.now.Add(period); s.now.Before(end) && s.checker.violation == nil; {
		if s.step(end); s.checker.settled() {
			s.checker.settleClaims()
			s.checker.settleBudgets()
		}
	}
}

// runWithoutFaults gives an operator that meets no faults the time to see all that there is, and to report it.
func (s *scenario) runWithoutFaults() {
	s.runFor(max(s.operator.back.Sub(s.now), 0) + 100*time.Second)
}

// suite is one kind of seed.
type suite struct {
	// test selects its test, and seeds is how many that usually runs.
	test     string
	seeds    uint64
	simulate func(seed uint64, tracing bool) *scenario
	states   []state
}

var general = suite{test: "Chaos", seeds: 700, simulate: simulate, states: states}

// traceOf runs a seed again, and ends its trace where it breaks an invariant.
func (u suite) traceOf(seed uint64) string {
	trace := u.simulate(seed, true).trace
	for i, line := range trace {
		if strings.Contains(line, "BREAKS") {
			trace = trace[:i+1]
			break
		}
	}
	return strings.Join(trace, "\n")
}

func TestTheInvariantsHoldUnderChaos(t *testing.T) {
	general.run(t)
}

func (u suite) run(t *testing.T) {
	report := func(seed uint64, broken *violation) {
		t.Errorf("seed %d breaks %s: %s", seed, broken.invariant, broken.message)
	}
	if *replay != 0 {
		t.Log("\n" + u.traceOf(*replay))
		if broken := u.simulate(*replay, false).checker.violation; broken != nil {
			report(*replay, broken)
		}
		return
	}

	covered := coverage{}
	for each := range outcomes(*first, *first+cmp.Or(*seeds, u.seeds)-1, u.outcomeOf) {
		if covered.add(each); each.violation == nil {
			continue
		}
		if report(each.seed, each.violation); !*survey {
			t.Fatalf("its trace, which `%s` prints again:\n%s", u.replayCommand(each.seed), u.traceOf(each.seed))
		}
	}
	covered.check(t, u)
}

func TestASeedAlwaysGivesTheSameTrace(t *testing.T) {
	for seed := uint64(1); seed <= 25; seed++ {
		simulate := general.simulate
		if seed > 20 {
			simulate = backedUp.simulate
		} else if seed > 15 {
			simulate = replicated.simulate
		}
		traced, silent := simulate(seed, true), simulate(seed, false)
		if diff := gocmp.Diff(traced.trace, simulate(seed, true).trace); diff != "" {
			t.Fatalf("seed %d went two ways:\n%s", seed, diff)
		}
		if !traced.now.Equal(silent.now) || traced.random.Uint64() != silent.random.Uint64() {
			t.Fatalf("seed %d goes another way when it is traced", seed)
		}
	}
}
