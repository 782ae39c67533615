package eviction

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

const mi, gi = int64(1 << 20), int64(1 << 30)

var start = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// readings are a second apart, against a threshold of 1Gi.
func readings(signal Signal, available ...int64) Pressure {
	p := Pressure{Signal: signal}
	for i, each := range available {
		p = p.After(each, gi, start.Add(time.Duration(i)*time.Second))
	}
	return p
}

// holds describes a pod that uses some amount, of which it took part within each lookback.
func holds(name string, used, justNow, lately int64) Holding {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)}, Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}
	return Holding{Pod: pod, Used: used, Gained: [...]int64{justNow, lately}}
}

func (h Holding) requesting(amount int64) Holding {
	q := *resource.NewQuantity(amount, resource.BinarySI)
	h.Pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceMemory: q, corev1.ResourceEphemeralStorage: q}
	return h
}

func (h Holding) at(priority int32) Holding {
	h.Pod.Spec.Priority = &priority
	return h
}

func TestVictim(t *testing.T) {
	hog := func(name string, used int64) Holding { return holds(name, used, used, used) }
	short := func(signal Signal) Pressure { return readings(signal, 9*gi, 900*mi) }
	for name, c := range map[string]struct {
		pressure    Pressure
		pods        []Holding
		hostAtFault bool
		want        string
	}{
		"no shortage":                    {readings(Disk, gi), []Holding{hog("a", 9*gi)}, false, ""},
		"the host filled the disk":       {readings(Disk, 9*gi, 0), []Holding{hog("db", 20*mi), holds("cache", 200*mi, 0, 0)}, false, ""},
		"a hog took what the host left":  {readings(Disk, 500*mi, 100*mi), []Holding{hog("db", mi), hog("a", 400*mi)}, false, "a"},
		"an upgrade on a full-ish disk":  {readings(Disk, 200*mi, 190*mi), []Holding{hog("a", 9*gi)}, false, ""},
		"filled while the node was down": {readings(Disk, 0), []Holding{holds("a", 9*gi, 0, 0)}, false, "a"},
		"short at first, and again":      {readings(Disk, 200*mi, 2*gi, 900*mi), []Holding{hog("a", 2*gi)}, false, "a"},
		"a larger neighbour at rest":     {short(Memory), []Holding{holds("db", 9*gi, 0, 0).at(-1), hog("a", 2*gi)}, false, "a"},
		"one that has just warmed up":    {short(Memory), []Holding{holds("db", 9*gi, 0, 9*gi), hog("a", 2*gi)}, false, "a"},
		"a slow leak, with some left":    {short(Memory), []Holding{holds("a", 9*gi, 0, mi)}, false, ""},
		"a slow leak, with little left":  {readings(Memory, 9*gi, 200*mi), []Holding{holds("a", 9*gi, 0, mi)}, false, "a"},
		"the host took the memory":       {readings(Memory, 9*gi, 0), []Holding{holds("db", 2*gi, 0, 0)}, true, ""},
		"within its memory request":      {readings(Memory, 9*gi, 0), []Holding{hog("db", 2*gi).requesting(2 * gi)}, false, ""},
		"within its storage request":     {short(Disk), []Holding{hog("a", 2*gi).requesting(9 * gi)}, false, "a"},
		"critical":                       {short(Disk), []Holding{hog("a", 9*gi).at(2_000_000_000)}, false, ""},
		"above its request comes first":  {short(Disk), []Holding{hog("a", 5*gi).requesting(6 * gi).at(-1), hog("b", 2*gi)}, false, "b"},
		"then low priority":              {short(Memory), []Holding{hog("a", 5*gi).at(1), hog("b", 2*gi)}, false, "b"},
		"then furthest above":            {short(Memory), []Holding{hog("a", 5*gi).requesting(4 * gi), hog("b", 2*gi)}, false, "b"},
	} {
		got := ""
		if pod, _ := Victim(c.pressure, c.pods, Host{HoldsMost: c.hostAtFault}); pod != nil {
			got = pod.Name
		}
		if got != c.want {
			t.Errorf("%s: evicted %q, want %q", name, got, c.want)
		}
	}
}

func TestAPodKeepsItsRequestUntilAResizeIsDone(t *testing.T) {
	shrinking := holds("db", 3*gi, 3*gi, 3*gi).requesting(gi)
	shrinking.Pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Resources: &holds("", 0, 0, 0).requesting(4 * gi).Pod.Spec.Containers[0].Resources}}
	if pod, message := Victim(readings(Memory, 9*gi, 0), []Holding{shrinking}, Host{}); pod != nil {
		t.Error(message)
	}
}

func TestAFileFromBeforeTheClockWentBackIsNoGrowth(t *testing.T) {
	var h Holding
	for amount, age := range map[int64]time.Duration{1: -time.Millisecond, 10: time.Minute, 100: time.Hour, 1000: -time.Hour} {
		h.addFile(amount, age)
	}
	if h.Used != 1111 || h.Gained != [...]int64{1, 11} {
		t.Errorf("got %+v", h)
	}
}

func TestAConditionOutlastsItsCauseAndThenEnds(t *testing.T) {
	p := readings(Inodes, 0)
	status := func(after time.Duration) corev1.ConditionStatus {
		conditions := Conditions(map[Signal]Pressure{Disk: readings(Disk, 9*gi), Inodes: p.After(9*gi, gi, start.Add(after))})
		if len(conditions) != 1 || conditions[0].Type != corev1.NodeDiskPressure {
			t.Fatalf("only the disk is measured, and the conditions are %v", conditions)
		}
		return conditions[0].Status
	}
	if during, after := status(transitionPeriod-1), status(transitionPeriod); during != corev1.ConditionTrue || after != corev1.ConditionFalse {
		t.Errorf("it is %s and then %s", during, after)
	}
}

func TestReadingsQuickenAsSpaceFalls(t *testing.T) {
	for want, p := range map[time.Duration]Pressure{
		longestPause:           readings(Disk, 190*gi, 190*gi),
		3 * time.Second:        readings(Disk, 4*gi, 4*gi),
		steadyPause:            readings(Disk, 0, 0),
		250 * time.Millisecond: readings(Disk, 3*gi, 2*gi),
		shortestPause:          readings(Disk, 9*gi, gi),
	} {
		if got := p.Pause(); got != want {
			t.Errorf("%+v: got %s, want %s", p, got, want)
		}
	}
}

func TestALastingShortageIsWalkedSeldom(t *testing.T) {
	walked := readings(Disk, 500*mi)
	for _, c := range []struct {
		available int64
		after     time.Duration
		want      bool
	}{{499 * mi, time.Second, false}, {400 * mi, time.Second, true}, {500 * mi, revisitInterval, true}} {
		if got := worthWalking(walked.After(c.available, gi, start.Add(c.after)), walked); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestCeilings(t *testing.T) {
	total := func(capacity, requested, used, limit int64) int64 {
		return TotalCeiling(Memory, runtime.Supply{Capacity: capacity, Own: 300 * mi, OwnPeak: 384 * mi, Pods: runtime.Usage{Used: used, Limit: limit}}, 64*mi, requested)
	}
	pod := func(available, requested, used, limit int64) int64 {
		return PodCeiling(readings(Memory, available), runtime.Usage{Used: used, Limit: limit}, requested)
	}
	for name, c := range map[string]struct{ got, want int64 }{
		"all but what the node needs":    {total(8*gi, 0, 0, 0), 7680 * mi},
		"not for a peak that is over":    {TotalCeiling(Memory, runtime.Supply{Capacity: 8 * gi, Own: 192 * mi, OwnPeak: 3 * gi}, 64*mi, 0), 7680 * mi},
		"more for requests":              {total(gi, 512*mi, 0, 0), 640 * mi},
		"but never everything":           {total(gi, 9*gi, 0, 0), 768 * mi},
		"above what is used at first":    {total(8*gi, 0, 7700*mi, 0), 7828 * mi},
		"and not raised by growth":       {total(8*gi, 0, 7800*mi, 7828*mi), 7828 * mi},
		"off":                            {TotalCeiling(Memory, runtime.Supply{Capacity: gi}, 0, 0) + PodCeiling(Pressure{}, runtime.Usage{Used: gi}, gi), 0},
		"a pod leaves half a threshold":  {pod(4*gi, 0, gi, 0), 4608 * mi},
		"a hog gains nothing by growing": {pod(gi, 0, 4*gi, 4608*mi), 4608 * mi},
		"its neighbour keeps headroom":   {pod(0, 0, gi, 4608*mi), 2 * gi},
		"and its request":                {pod(0, 3*gi, gi, 4608*mi), 3 * gi},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %dMi, want %dMi", name, c.got/mi, c.want/mi)
		}
	}
}

func TestHistoryCountsOnlyGrowthAndStaysShort(t *testing.T) {
	var h history
	now := start
	for i := range int64(3600) {
		now = start.Add(time.Duration(i) * time.Second)
		h = h.with(sample{now, map[types.UID]int64{"resting": 7, "growing": i}})
		if got := h.gained("resting", 7, now); got != [...]int64{0, 0} {
			t.Fatalf("after %d s, a pod at rest has gained %v", i, got)
		}
	}
	if growing, young := h.gained("growing", 3599, now), h.gained("young", 5, now); growing != [...]int64{24, 604} || young != [...]int64{5, 5} || len(h) > 122 {
		t.Errorf("gains of %v and %v, from %d samples", growing, young, len(h))
	}
}

func TestThresholds(t *testing.T) {
	var set Thresholds
	if large, small := set.For(Disk, 2000*gi), set.For(Disk, 1000*mi); large != gi || small != 50*mi {
		t.Errorf("the defaults are %d and %d", large, small)
	}
	if err := set.Set("nodefs.available<10%,memory.available<1Gi,pid.available<100%"); err != nil {
		t.Fatal(err)
	}
	for signal, want := range map[Signal]int64{Disk: 200 * gi, Memory: gi, PIDs: 0, Inodes: 50_000} {
		if got := set.For(signal, 2000*gi); got != want {
			t.Errorf("%s: got %d, want %d", signal, got, want)
		}
	}
	for bad := range strings.FieldsSeq("memory.available memory.available<0 memory.available<-1Gi memory.available<101% memory.available<NaN% memory.available<8Ei memory.available>1Gi imagefs.available<1Gi") {
		if set.Set(bad) == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}
