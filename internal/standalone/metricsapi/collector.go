package metricsapi

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/podstead/podstead/internal/shared/cpurate"
)

const (
	// reuse lets any number of autoscalers share a scrape.
	reuse = 2 * time.Second
	// longestWindow serves a reader that comes once a minute. A rarer one wants the present, and not an average.
	longestWindow = 70 * time.Second
	// secondScrape allows for a node that answered the first from a sample which it had already.
	secondScrape = cpurate.ShortestWindow + 50*time.Millisecond
)

// usage is a subject's latest reading, with its rate of CPU use if it has one.
type usage struct {
	reading
	rate    cpurate.Rate
	history cpurate.History
}

// nodeUsage is the result of asking one node. Its map is shared, and never changed.
type nodeUsage struct {
	subjects map[subject]usage
	err      error
}

// collector scrapes nodes when it is asked about them.
type collector struct {
	nodes  corelisters.NodeLister
	scrape func(ctx context.Context, node string) (map[subject]reading, error)

	mu   sync.Mutex
	last map[string]*lastScrape
}

type lastScrape struct {
	// The lock is held for a scrape, so that those who come meanwhile share it.
	sync.Mutex
	nodeUsage
	at time.Time
}

func newCollector(nodes corelisters.NodeLister, scrape func(context.Context, string) (map[subject]reading, error)) *collector {
	return &collector{nodes: nodes, scrape: scrape, last: map[string]*lastScrape{}}
}

// collect asks the nodes side by side.
func (c *collector) collect(ctx context.Context, names sets.Set[string]) map[string]nodeUsage {
	var (
		mu      sync.Mutex
		scrapes sync.WaitGroup
	)
	all := map[string]nodeUsage{}
	for name := range names {
		scrapes.Go(func() {
			result := c.collectNode(ctx, name)
			if result.err != nil {
				result = nodeUsage{err: fmt.Errorf("cannot read the usage of node %s: %w", name, result.err)}
			}
			mu.Lock()
			defer mu.Unlock()
			all[name] = result
		})
	}
	scrapes.Wait()

	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.last, func(name string, _ *lastScrape) bool {
		_, err := c.nodes.Get(name)
		return err != nil
	})
	return all
}

func (c *collector) collectNode(ctx context.Context, name string) nodeUsage {
	node, err := c.nodes.Get(name)
	if err != nil {
		return nodeUsage{err: err}
	}
	if slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionUnknown
	}) {
		return nodeUsage{err: errors.New("it has stopped reporting its status")}
	}
	c.mu.Lock()
	if c.last[name] == nil {
		c.last[name] = &lastScrape{}
	}
	last := c.last[name]
	c.mu.Unlock()

	last.Lock()
	defer last.Unlock()
	if time.Since(last.at) < reuse {
		return last.nodeUsage
	}
	// Others share the result, so a caller that hangs up must not spoil it.
	ctx = context.WithoutCancel(ctx)
	scrape := func() (complete bool) {
		var readings map[subject]reading
		if readings, last.err = c.scrape(ctx, name); last.err == nil {
			last.subjects, complete = advance(last.subjects, readings)
		}
		last.at = time.Now()
		return complete
	}
	if !scrape() && last.err == nil {
		time.Sleep(secondScrape)
		scrape()
	}
	return last.nodeUsage
}

// advance adds new readings to the earlier ones, and reports whether every subject has a rate.
func advance(earlier map[subject]usage, readings map[subject]reading) (next map[subject]usage, complete bool) {
	next, complete = make(map[subject]usage, len(readings)), true
	for of, now := range readings {
		u := usage{reading: now}
		if before := earlier[of]; before.startedAt.Equal(now.startedAt) {
			u.history = before.history
		}
		u.history, u.rate = u.history.Add(now.cpu, now.startedAt, longestWindow)
		next[of], complete = u, complete && u.rate.Window > 0
	}
	return next, complete
}
