package store

import "testing"

func TestEssentialWritesOutlastOrdinaryOnes(t *testing.T) {
	const size = 100 << 20
	roomy := usage{inUse: size, size: size, allocated: size + reserveBytes}
	nearEnd, grown, spent := roomy, roomy, roomy
	nearEnd.logOffset = segmentBytes - logReserve
	grown.allocated = size + ordinaryHeadroom
	spent.inUse, spent.allocated = 0, size+essentialHeadroom
	lastSegment := nearEnd.budget()
	lastSegment.lastSegment = true
	for name, c := range map[string]struct {
		budget              budget
		ordinary, essential bool
	}{
		"with room":                      {roomy.budget(), true, true},
		"when a new segment is due":      {nearEnd.budget(), false, false},
		"when there can be none":         {lastSegment, false, true},
		"with little of the reserve":     {grown.budget(), false, true},
		"with only scattered free pages": {spent.budget(), false, false},
	} {
		ordinary, essential := c.budget.covers(write{size: 1 << 10}), c.budget.covers(write{size: 1 << 10, essential: true})
		if ordinary != c.ordinary || essential != c.essential {
			t.Errorf("%s: an ordinary write passes: %v, and an essential one: %v", name, ordinary, essential)
		}
	}
}

func TestAWriteThatNeedsNoSegmentStillFitsAfterEtcdHasLoggedMore(t *testing.T) {
	w := write{size: 1 << 10}
	for offset := int64(0); offset < segmentBytes; offset += frameBytes {
		before, after := usage{logOffset: offset}, usage{logOffset: offset + 32<<10}
		if !before.budget().needsSegment(w) && !after.budget().logCovers(w) {
			t.Fatalf("at %d it is refused", offset)
		}
	}
}
