// Package simulation runs the real reconciler in a model of a cluster: through seeded
// storms of faults, and on objects as earlier releases stored them. See docs/internals/faults.md.
package simulation

import (
	"flag"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var (
	seeds  = flag.Int("seeds", 700, "how many seeds to run, from 1 up")
	replay = flag.Uint64("seed", 0, "run this seed alone, and print its story")
	only   = flag.String("invariant", "", "judge only this one, by its name in docs/internals/faults.md")
	survey = flag.Bool("survey", false, "go on after a seed has failed, and print no story")
)

// A seed has so many disturbances, or else an episode and then fewer.
const disturbances, afterEpisode = 9, 3

// simulate runs one seed until it is at rest, or breaks an invariant.
func simulate(seed uint64, told bool) *scenario {
	s := newScenario(seed, told)
	defer s.operator.commands.abandon()
	j := s.judge
	// Most begin from a Workload that serves, since only that has something to lose.
	if s.chance(85) {
		s.run(8 * time.Second)
	}
	if s.episode == nil {
		s.storm(disturbances)
	} else {
		s.episode()
		s.focus = nil
		s.storm(afterEpisode)
	}
	if j.violation != nil {
		return s
	}
	s.calm()
	s.giveUpDeletedClaims()
	s.settleLostNode()
	if problem := s.awaitRest(j.unmet); problem != "" {
		j.fail(converges, "%s", problem)
	}
	return s
}

func (s *scenario) storm(count int) {
	s.stormy = true
	for i := 0; i < count && s.judge.violation == nil; i++ {
		s.disturb()
		s.endure(s.upTo(pick(s.world, time.Second, 5*time.Second, 10*time.Second, 30*time.Second)))
	}
}

// endure lets time pass, unless an invariant is broken.
func (s *scenario) endure(period time.Duration) {
	for end := s.now.Add(period); s.now.Before(end) && s.judge.violation == nil; {
		if s.step(end); s.judge.settled() {
			s.judge.settleClaims()
		}
	}
}

// lull gives an operator that meets no faults the time to see all that there is, and to report it.
func (s *scenario) lull() {
	s.endure(max(s.operator.back.Sub(s.now), 0) + 100*time.Second)
}

// tell runs a seed again, and ends its story where it breaks an invariant.
func tell(seed uint64) string {
	story := simulate(seed, true).story
	for i, line := range story {
		if strings.Contains(line, "BREAKS") {
			story = story[:i+1]
			break
		}
	}
	return strings.Join(story, "\n")
}

type outcome struct {
	violation *violation
	reached   map[state]bool
}

// runSeeds stops early at a failure, but not before every lower seed has run.
func runSeeds(count int) []outcome {
	// The heap is tiny, so by default most of the time would go on collecting it.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	outcomes := make([]outcome, count)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for seed := next.Add(1); seed <= int64(count); seed = next.Add(1) {
				s := simulate(uint64(seed), false)
				if outcomes[seed-1] = (outcome{s.judge.violation, s.reached}); s.judge.violation != nil && !*survey {
					next.Store(int64(count))
				}
			}
		})
	}
	workers.Wait()
	return outcomes
}

func TestTheInvariantsHoldThroughEveryStorm(t *testing.T) {
	report := func(seed uint64, broken *violation) {
		t.Errorf("seed %d breaks %s: %s", seed, broken.invariant, broken.message)
	}
	if *replay != 0 {
		t.Log("\n" + tell(*replay))
		if broken := simulate(*replay, false).judge.violation; broken != nil {
			report(*replay, broken)
		}
		return
	}

	outcomes := runSeeds(*seeds)
	for i, each := range outcomes {
		if seed := uint64(i + 1); each.violation != nil {
			if report(seed, each.violation); !*survey {
				t.Fatalf("its story, which `go test -v ./test/simulation -run Storm -seed %d` tells again:\n%s", seed, tell(seed))
			}
		}
	}
	for _, wanted := range states {
		count := 0
		for _, each := range outcomes {
			if each.reached[wanted] {
				count++
			}
		}
		if t.Logf("%5d seeds: %s", count, wanted); count < len(outcomes)/200 {
			t.Errorf("fewer than one seed in 200 reaches this: %s", wanted)
		}
	}
}

func TestASeedAlwaysTellsTheSameStory(t *testing.T) {
	for seed := uint64(1); seed <= 20; seed++ {
		told, silent := simulate(seed, true), simulate(seed, false)
		if diff := cmp.Diff(told.story, simulate(seed, true).story); diff != "" {
			t.Fatalf("seed %d went two ways:\n%s", seed, diff)
		}
		if !told.now.Equal(silent.now) || told.random.Uint64() != silent.random.Uint64() {
			t.Fatalf("seed %d goes another way when its story is told", seed)
		}
	}
}
