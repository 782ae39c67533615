package registration

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	nodeutil "k8s.io/component-helpers/node/util"
)

// patchStatus writes the difference between two versions of a Node. PatchNodeStatus takes no
// context and turns the server's error into text, so it gets a client that keeps both.
func patchStatus(ctx context.Context, nodes typedcorev1.NodeInterface, old, updated *corev1.Node) error {
	bound := &boundNodes{NodeInterface: nodes, ctx: ctx}
	_, _, err := nodeutil.PatchNodeStatus(nodesOnly{nodes: bound}, types.NodeName(old.Name), old, updated)
	return cmp.Or(bound.err, err)
}

type nodesOnly struct {
	typedcorev1.CoreV1Interface
	nodes typedcorev1.NodeInterface
}

func (c nodesOnly) Nodes() typedcorev1.NodeInterface { return c.nodes }

type boundNodes struct {
	typedcorev1.NodeInterface
	ctx context.Context
	err error
}

func (n *boundNodes) Patch(_ context.Context, name string, kind types.PatchType, patch []byte, options metav1.PatchOptions, subresources ...string) (node *corev1.Node, _ error) {
	node, n.err = n.NodeInterface.Patch(n.ctx, name, kind, patch, options, subresources...)
	return node, n.err
}
