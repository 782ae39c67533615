package operator

import (
	"context"
	"errors"
	"net/http"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// syncTimeout is within a probe's default time-out.
const syncTimeout = 500 * time.Millisecond

// addHealthChecks makes a replica ready once it could take over, whether or not it leads: a rolling
// update would otherwise wait for ever. Liveness ignores the API server, as a restart would not bring that back.
func addHealthChecks(mgr manager.Manager, caches ...cache.Cache) error {
	synced := func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), syncTimeout)
		defer cancel()
		for _, each := range caches {
			if !each.WaitForCacheSync(ctx) {
				return errors.New("still reading the cluster")
			}
		}
		return nil
	}
	return errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("caches", synced))
}
