package simulation

import (
	"flag"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

var last = flag.Uint64("last", 0, "the last seed of TestManySeeds, which is skipped without it")

type outcome struct {
	seed      uint64
	violation *violation
	reached   map[state]bool
}

// outcomeOf takes a panic for one more way to fail, so that a long run goes on.
func (u suite) outcomeOf(seed uint64) (result outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			result = outcome{seed: seed, violation: &violation{"with a panic", fmt.Sprint(cause)}}
		}
	}()
	s := u.simulate(seed, false)
	return outcome{seed, s.checker.violation, s.reached}
}

func (u suite) replayCommand(seed uint64) string {
	return fmt.Sprintf("go test -v ./test/simulation -run %s -seed %d", u.test, seed)
}

// lookahead is how many seeds a core may run beyond one that is slow.
const lookahead = 50

// outcomes runs seeds on every core, and yields them in order.
func outcomes(first, last uint64, run func(seed uint64) outcome) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		// The heap is tiny, so by default most of the time would go on collecting it.
		defer debug.SetGCPercent(debug.SetGCPercent(1000))
		cores := make(chan struct{}, runtime.GOMAXPROCS(0))
		begun := make(chan chan outcome, lookahead*cap(cores))
		var stopped atomic.Bool
		go func() {
			defer close(begun)
			for seed := first; seed <= last && !stopped.Load(); seed++ {
				ended := make(chan outcome, 1)
				begun <- ended
				cores <- struct{}{}
				go func() {
					ended <- run(seed)
					<-cores
				}()
			}
		}()
		// No seed outlives the loop, even one that ends in t.Fatal.
		defer func() {
			stopped.Store(true)
			for ended := range begun {
				<-ended
			}
		}()
		for ended := range begun {
			if !yield(<-ended) {
				return
			}
		}
	}
}

// coverage counts seeds, and those of them that reach each state.
type coverage struct {
	seeds   uint64
	reached map[state]uint64
}

func (c *coverage) add(each outcome) {
	if c.seeds++; c.reached == nil {
		c.reached = map[state]uint64{}
	}
	for state, reached := range each.reached {
		if reached {
			c.reached[state]++
		}
	}
}

func (c *coverage) check(t *testing.T, of suite) {
	for _, wanted := range of.states {
		if t.Logf("%5d seeds: %s", c.reached[wanted], wanted); c.reached[wanted] < max(c.seeds/200, min(c.seeds/of.seeds, 1)) {
			t.Errorf("fewer than one seed in 200 reaches this: %s", wanted)
		}
	}
}

var suites = []suite{general, replicated, backedUp, large}

// rota shares seeds among the suites in the proportions of their usual numbers.
func rota() (turns []suite) {
	for _, u := range suites {
		turns = append(turns, slices.Repeat([]suite{u}, int(u.seeds/10))...)
	}
	return turns
}

const progressEvery = 1000

// TestManySeeds is `make test-seeds`. A seed's number alone decides its suite, so a run can be resumed or split.
func TestManySeeds(t *testing.T) {
	if *last == 0 {
		t.Skip("`make test-seeds` runs this") //nolint:forbidigo // It is too long for CI.
	} else if *first == 0 || *first > *last {
		t.Fatalf("there are no seeds from %d to %d: the first must be at least 1, and no more than the last", *first, *last)
	}
	turns := rota()
	suiteOf := func(seed uint64) suite { return turns[seed%uint64(len(turns))] }
	covered := map[string]*coverage{}
	for _, u := range suites {
		covered[u.test] = &coverage{}
	}

	began, failed := time.Now(), []uint64{}
	for each := range outcomes(*first, *last, func(seed uint64) outcome { return suiteOf(seed).outcomeOf(seed) }) {
		u := suiteOf(each.seed)
		if covered[u.test].add(each); each.violation != nil {
			failed = append(failed, each.seed)
			t.Errorf("seed %d breaks %s: %s\n%s", each.seed, each.violation.invariant, each.violation.message, u.replayCommand(each.seed))
		}
		if each.seed%progressEvery == 0 && each.seed < *last {
			left := time.Since(began) / time.Duration(each.seed-*first+1) * time.Duration(*last-each.seed)
			t.Logf("%d of %d, with %d failed and about %s left. FIRST=%d resumes from here", each.seed, *last, len(failed), left.Round(time.Second), each.seed+1)
		}
	}
	for _, u := range suites {
		t.Logf("%s ran %d seeds", u.test, covered[u.test].seeds)
		covered[u.test].check(t, u)
	}
	t.Logf("seeds %d to %d took %s, and %d failed: %v", *first, *last, time.Since(began).Round(time.Second), len(failed), failed)
}
