package workload

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
)

const (
	// DefaultMemoFrom spares the memory where a pass is cheap anyway.
	DefaultMemoFrom = 32
	// minPlanLifetime is how long after its snapshot a step that needs a fresh read may be sent. Meanwhile another instance could have failed.
	minPlanLifetime = 2 * time.Second
	maxPlanLifetime = 2 * time.Minute
)

// memory is what paces the passes over one generation of a Workload. Losing it costs only requests.
type memory struct {
	uid        types.UID
	generation int64
	backoff    backoff
	memo       observe.Memo
	// parked may be nil. It holds as of the inventory's read of that number.
	parked *observe.Parked
	read   uint64
	// check is nil unless the last pass began one. checkingSince is when that was first tried.
	check         *cacheCheck
	checkingSince time.Time
	// failing is set if the last pass ran into an error.
	failing bool
	// planLifetime grows while the API server is too slow for any such task to be done within it.
	planLifetime time.Duration
}

// memories needs no lock for one Workload's, since its passes never overlap.
type memories struct {
	mu sync.Mutex
	of map[types.NamespacedName]*memory
}

func (m *memories) get(workload *v1alpha1.Workload) *memory {
	m.mu.Lock()
	defer m.mu.Unlock()
	name := client.ObjectKeyFromObject(workload)
	if known := m.of[name]; known == nil || known.uid != workload.UID || known.generation != workload.Generation {
		m.of[name] = &memory{uid: workload.UID, generation: workload.Generation, planLifetime: minPlanLifetime}
	}
	return m.of[name]
}

func (m *memories) forget(name types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.of, name)
}
