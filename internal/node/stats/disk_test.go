package stats

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestALargeDirectoryDelaysNoOneAndIsRarelyWalked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const walkTime = 30 * time.Second
		var walks atomic.Int64
		d := newDisks()
		d.measure = func(of target, large func()) (dirUsage, bool, error) {
			if of == (target{dir: "large"}) {
				large()
				walks.Add(1)
				time.Sleep(walkTime)
			}
			return dirUsage{Filesystem: Filesystem{AvailableBytes: time.Now().Unix()}, at: time.Now()}, !of.filesystem, nil
		}
		began, waited := time.Now(), time.Duration(0)
		for time.Since(began) < 2*time.Hour {
			asked := time.Now()
			known := d.usage(t.Context(), asked, []string{"large", "small"})
			waited += time.Since(asked)
			if age := asked.Sub(known["small"].at); age > walkReuse {
				t.Fatalf("the small directory's figures are %s old", age)
			}
			if large, has := known["large"]; has != (asked.Sub(began) > walkTime) {
				t.Fatalf("after %s, having the large one's figures is %t", asked.Sub(began), has)
			} else if has && large.AvailableBytes != asked.Unix() {
				t.Fatalf("after %s, its free space is out of date", asked.Sub(began))
			}
			time.Sleep(7 * time.Second)
		}
		if waited != diskWait || walks.Load() != 3 {
			t.Errorf("two hours of scrapes waited %s, and made %d walks", waited, walks.Load())
		}
	})
}

func TestLargeWalksTakeTurns(t *testing.T) {
	d := newDisks()
	var walking, overlaps atomic.Int64
	d.measure = func(_ target, large func()) (dirUsage, bool, error) {
		large()
		defer walking.Add(-1)
		if walking.Add(1) > 1 {
			overlaps.Add(1)
		}
		time.Sleep(5 * time.Millisecond)
		return dirUsage{}, true, nil
	}
	for _, done := range d.refresh(time.Now(), []string{"a", "b", "c", "d", "e", "f"}) {
		<-done
	}
	if overlaps.Load() > 0 {
		t.Errorf("%d walks began during another", overlaps.Load())
	}
}

func TestDeadMountsHoldUpNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stuck atomic.Int64
		d := newDisks()
		d.measure = func(of target, _ func()) (dirUsage, bool, error) {
			if of.dir != "live" {
				stuck.Add(1)
				<-t.Context().Done()
			}
			return dirUsage{}, false, nil
		}
		var dirs []string
		for i := range 2 * turns {
			dirs = append(dirs, fmt.Sprint("dead", i))
		}
		d.usage(t.Context(), time.Now(), dirs)
		time.Sleep(time.Hour)
		known := d.usage(t.Context(), time.Now(), append(dirs, "live"))
		if _, has := known["live"]; !has || len(known) != 1 || stuck.Load() != 2*turns {
			t.Errorf("it knows %v, with %d calls stuck", known, stuck.Load())
		}
	})
}

func TestADirectoryCountsOnlyWhatItHolds(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Fatal(err)
	}
	for i := range largeTree {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	calls := 0
	usage, walked, err := measureDir(target{dir: link}, func() { calls++ })
	if err != nil || !walked || calls != 1 || usage.usedInodes != largeTree+1 || usage.Bytes == 0 {
		t.Errorf("got %+v, %t and %v, and was called large %d times", usage, walked, err, calls)
	}
}
