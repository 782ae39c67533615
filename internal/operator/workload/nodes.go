package workload

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/internal/operator/compact"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/lookup"
	"github.com/podstead/podstead/internal/workload/observe"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=get
// +kubebuilder:rbac:groups="",resources=events,verbs=list

// listTimeout is how long the first passes wait for a list of the nodes.
const listTimeout = 30 * time.Second

// nodeReader gives snapshots their nodes, and whatever else they ask for. It never fails a pass.
type nodeReader struct {
	lookups *lookup.Cache
	standIn func() map[string]*corev1.Node

	mu sync.Mutex
	// informer is apart from the manager's cache, which would not start while nodes cannot be listed.
	informer toolscache.SharedInformer
	// all is shared by snapshots, and never changed. It is nil once a node has.
	all map[string]*corev1.Node
}

func newNodeReader(cluster Cluster) *nodeReader {
	return &nodeReader{lookups: lookup.New(cluster.Live, cluster.Clock), standIn: cluster.Nodes}
}

// fill reads nothing for a fresh snapshot, which must not age before it is acted on. A cached one came just before it.
func (r *nodeReader) fill(ctx context.Context, s *observe.Snapshot, fresh bool) {
	if len(s.Pods) == 0 {
		return
	}
	s.Nodes = r.nodes()
	s.AllNodes, s.MissesCordons = s.Nodes != nil, s.Nodes == nil
	questions := diagnose.Ask(s)
	if !s.AllNodes {
		questions.Nodes = append(questions.Nodes, diagnose.NodesOfOutdatedPods(s)...)
	}
	if !fresh {
		if err := errors.Join(r.lookups.Read(ctx, questions)...); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Going on without some nodes, volumes or events")
		}
	}
	r.lookups.Answer(s, questions)
}

// nodes is nil until they have been listed.
func (r *nodeReader) nodes() map[string]*corev1.Node {
	if r.standIn != nil {
		return r.standIn()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.all == nil && r.informer != nil && r.informer.HasSynced() {
		r.all = map[string]*corev1.Node{}
		for _, item := range r.informer.GetStore().List() {
			node := item.(*corev1.Node)
			r.all[node.Name] = node
		}
	}
	return r.all
}

// follow runs an informer of nodes until the context ends, and calls changed for each change that a plan could
// tell. It returns once the first list has come or failed, so that no pass overlooks a node for being early.
func (r *nodeReader) follow(ctx context.Context, informer toolscache.SharedInformer, changed func(node string)) error {
	tried, endWait := context.WithCancel(ctx)
	defer endWait()
	pool := compact.NewPool()
	tell := func(object any) {
		r.mu.Lock()
		r.all = nil
		r.mu.Unlock()
		if name, err := toolscache.DeletionHandlingObjectToName(object); err == nil {
			changed(name.Name)
		}
	}
	_, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: tell, DeleteFunc: tell, UpdateFunc: func(before, after any) {
		if !sameNode(before.(*corev1.Node), after.(*corev1.Node)) {
			tell(after)
		}
	}})
	err = errors.Join(err,
		informer.SetTransform(func(object any) (any, error) {
			if node, ok := object.(*corev1.Node); ok {
				return pool.Node(node), nil
			}
			return object, nil
		}),
		informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, reflector *toolscache.Reflector, err error) {
			toolscache.DefaultWatchErrorHandler(ctx, reflector, err)
			endWait()
		}))
	if err != nil {
		return err
	}
	r.mu.Lock()
	r.informer = informer
	r.mu.Unlock()
	go informer.RunWithContext(ctx)

	tried, cancel := context.WithTimeout(tried, listTimeout)
	defer cancel()
	select {
	case <-informer.HasSyncedChecker().Done():
	case <-tried.Done():
	}
	return nil
}

// sameNode overlooks the message of the Ready condition, in which a kubelet may count the time.
func sameNode(a, b *corev1.Node) bool {
	bare := func(node *corev1.Node) corev1.Node {
		bare := *node
		bare.ResourceVersion, bare.Status.Conditions = "", nil
		for _, condition := range node.Status.Conditions {
			condition.Message = ""
			bare.Status.Conditions = append(bare.Status.Conditions, condition)
		}
		return bare
	}
	return equality.Semantic.DeepEqual(bare(a), bare(b))
}
