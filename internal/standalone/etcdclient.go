package standalone

import (
	"sync"
	_ "unsafe" // for go:linkname

	clientv3 "go.etcd.io/etcd/client/v3"
	etcd "go.etcd.io/etcd/client/v3/kubernetes"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/feature"
	"k8s.io/apiserver/pkg/storage/storagebackend"
)

// The API server calls this for each kind that it stores, and has no setting for it.
//
//go:linkname newEtcdClient k8s.io/apiserver/pkg/storage/storagebackend/factory.newETCD3Client
var newEtcdClient func(storagebackend.TransportConfig) (*etcd.Client, error)

// shareEtcdConnection has the API server use one connection in place of seventy, each with buffers,
// goroutines and keepalives at both ends.
func shareEtcdConnection() {
	var (
		connect = newEtcdClient
		mu      sync.Mutex
		shared  *etcd.Client
	)
	newEtcdClient = func(config storagebackend.TransportConfig) (_ *etcd.Client, err error) {
		mu.Lock()
		defer mu.Unlock()
		if shared == nil {
			if shared, err = connect(config); err != nil {
				return nil, err
			}
			// Only a client that dials has endpoints to check.
			feature.DefaultFeatureSupportChecker.CheckClient(shared.Ctx(), shared, storage.RequestWatchProgress)
		}
		return borrow(shared.Client), nil
	}
}

// borrow returns a client that can be closed without harm to the others, as it is when a CRD changes.
// It has its own stream of watches, since a request for progress is answered to a whole stream.
func borrow(shared *clientv3.Client) *etcd.Client {
	client := &etcd.Client{Client: clientv3.NewCtxClient(shared.Ctx(), clientv3.WithZapLogger(shared.GetLogger()))}
	client.Kubernetes = client
	client.KV, client.Maintenance = shared.KV, shared.Maintenance
	client.Lease, client.Watcher = clientv3.NewLease(shared), clientv3.NewWatcher(shared)
	return client
}
