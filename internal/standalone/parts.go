package standalone

import (
	"context"

	"k8s.io/client-go/kubernetes"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/internal/operator"
	"github.com/podstead/podstead/internal/standalone/credentials"
)

func (c *cluster) runOperator(ctx context.Context, ready func()) error {
	config, err := c.serviceAccountConfig(systemNamespace, operatorAccount)
	if err != nil {
		return err
	}
	return operator.Run(ctx, config, operator.Options{
		Namespace: systemNamespace, ClusterDomain: c.Node.ClusterDomain, MetricsAddress: c.MetricsAddress, Ready: ready,
	})
}

func (c *cluster) serviceAccountClient(name string) (kubernetes.Interface, error) {
	config, err := c.serviceAccountConfig(systemNamespace, name)
	if err != nil {
		return nil, err
	}
	return kubernetes.NewForConfig(config)
}

func (c *cluster) runStorage(ctx context.Context) error {
	client, err := c.serviceAccountClient(storageAccount)
	if err != nil {
		return err
	}
	// An earlier release would start a pod on the directory around a volume's file, without its data.
	return storage.Run(ctx, storage.Config{Client: client, NodeName: c.Node.Name, Dir: c.dir.Volumes(), UsesFile: c.dir.RaiseFormat})
}

func (c *cluster) runNode(ctx context.Context, ready func()) error {
	policyREST, err := c.serviceAccountConfig(systemNamespace, policyAccount)
	if err != nil {
		return err
	}
	return node.Run(ctx, node.Config{
		Options:      c.Node,
		Dir:          c.dir.Node(),
		REST:         c.restConfig(nodeClientLeaf),
		PolicyREST:   policyREST,
		BuiltInDNS:   c.builtInDNS,
		CertFile:     c.certs.LeafFile(nodeServingLeaf),
		KeyFile:      c.certs.LeafFile(nodeServingLeaf),
		ClientCAFile: c.certs.AuthorityFile(credentials.Cluster),
		Ready:        ready,
	})
}
