package rollout

import (
	"flag"
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// The heap is tiny, so by default half of the time would go on collecting it. Benchmarks are to measure that.
	if flag.Parse(); flag.Lookup("test.bench").Value.String() == "" {
		debug.SetGCPercent(800)
	}
	m.Run()
}
