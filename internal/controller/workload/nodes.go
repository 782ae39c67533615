package workload

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=get

type nodeReader struct{ live client.Reader }

func newNodeReader(cluster Cluster) *nodeReader {
	return &nodeReader{live: cluster.Live}
}

// read asks the API server, as few nodes are ever in doubt and watching all would cost more.
func (r *nodeReader) read(ctx context.Context, names sets.Set[string]) (map[string]*corev1.Node, error) {
	nodes := map[string]*corev1.Node{}
	for name := range names {
		node := &corev1.Node{}
		if err := r.live.Get(ctx, types.NamespacedName{Name: name}, node); err == nil {
			nodes[name] = node
		} else if !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading node %s: %w", name, err)
		}
	}
	return nodes, nil
}
