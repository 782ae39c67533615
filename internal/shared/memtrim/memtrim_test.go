package memtrim

import (
	"runtime"
	"runtime/debug"
	"testing"
)

const mebibyte = 1 << 20

func TestOnlyAnIdleProcessThatHasGrownIsTrimmed(t *testing.T) {
	for name, c := range map[string]struct {
		floor, allocated, held uint64
		want                   bool
	}{
		"idle for the first time":       {0, 1, 200, true},
		"idle after a burst":            {200, 1, 300, true},
		"still busy":                    {200, 50, 300, false},
		"hardly grown":                  {200, 1, 220, false},
		"small, and grown by a trifle":  {8, 1, 11, false},
		"shrunk by the runtime instead": {200, 1, 100, false},
	} {
		trimmer := trimmer{floor: c.floor * mebibyte}
		if got := trimmer.due(usage{allocated: c.allocated * mebibyte, held: c.held * mebibyte}); got != c.want {
			t.Errorf("%s: due is %t", name, got)
		}
	}
}

func TestCollectionIsTighterOnlyDuringAStartAndOnlyByDefault(t *testing.T) {
	const usual = 150
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	for setting, want := range map[string]int{"": startingPercent, "150": usual} {
		t.Setenv("GOGC", setting)
		done := WhileStarting()
		during := debug.SetGCPercent(want)
		done()
		if after := debug.SetGCPercent(usual); during != want || after != usual {
			t.Errorf("with GOGC=%q it is %d during the start and %d after, not %d and %d", setting, during, after, want, usual)
		}
	}
}

func TestGarbageGoesBackToTheHost(t *testing.T) {
	garbage := make([]byte, 128*mebibyte)
	trimmer := trimmer{last: read()}
	before := trimmer.last.held
	runtime.KeepAlive(garbage)
	trimmer.look()
	if after := read().held; after > before-100*mebibyte {
		t.Errorf("the process held %d MiB, and still holds %d", before/mebibyte, after/mebibyte)
	}
}
