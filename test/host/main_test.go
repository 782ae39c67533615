// Package host tests what `podstead up` and `down` do to a machine. These tests
// stop, kill or damage their cluster, so each has a private host of its own.
package host

import (
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m, demoImage) }

// BenchmarkUp times `up` from its start until it is ready, on a new data directory.
func BenchmarkUp(b *testing.B) {
	for b.Loop() {
		s := cluster.NewStandalone(b)
		s.Up(b)
		b.StopTimer()
		s.Stop(b)
		s.Down(b)
		b.StartTimer()
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
