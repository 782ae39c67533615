package standalone

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/transport"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/shared/pki"
)

const (
	minCertificateLifetime = 15 * time.Second
	// maxRenewalInterval is short so that a jump of the clock or a new address is soon noticed.
	maxRenewalInterval = 30 * time.Second
)

// renewal serialises the use of the credentials.Manager.
type renewal struct {
	sync.Mutex
	// exporting is set once the cluster is ready, since a first kubeconfig tells scripts so.
	exporting bool
}

// startCredentials issues the certificates and keeps them current. It comes before any client is made.
func (c *cluster) startCredentials(ctx context.Context) error {
	c.certs.LeafLifetime = c.CertificateLifetime
	if err := c.issueCredentials(ctx); err != nil {
		return err
	}
	// A certificate is due with a third of its life left. One interval may pass before it is
	// renewed, and another before the API server replaces its connections to the node.
	interval := min(maxRenewalInterval, c.CertificateLifetime/20)
	transport.CertCallbackRefreshDuration = interval
	c.parts.Start("certificate renewer", func(ctx context.Context) error {
		c.renewCredentials(ctx, interval)
		return nil
	})
	return nil
}

// issueCredentials waits out a clock that is behind, as it is on some hosts until NTP has answered.
func (c *cluster) issueCredentials(ctx context.Context) error {
	warned := false
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(context.Context) (bool, error) {
		err := c.refreshCredentials()
		if _, behind := errors.AsType[*pki.ClockError](err); !behind {
			return true, err
		}
		if !warned {
			c.tell("Waiting for the clock to be set: %v", err)
			warned = true
		}
		return false, nil
	})
}

// renewCredentials outlasts failures, since a certificate that is due is still valid.
func (c *cluster) renewCredentials(ctx context.Context, interval time.Duration) {
	failing := false
	wait.UntilWithContext(ctx, func(context.Context) {
		err := c.refreshCredentials()
		if err != nil {
			klog.ErrorS(err, "Cannot renew certificates")
			if !failing {
				c.tell("Cannot renew certificates, and will keep trying: %v", err)
			}
		}
		failing = err != nil
	}, interval)
}

// exportKubeconfig writes the administrator's kubeconfig, now and after each renewal.
func (c *cluster) exportKubeconfig() error {
	c.renewal.Lock()
	c.renewal.exporting = true
	c.renewal.Unlock()
	return c.refreshCredentials()
}

func (c *cluster) refreshCredentials() error {
	c.renewal.Lock()
	defer c.renewal.Unlock()
	if err := c.certs.Refresh(c.leaves(), time.Now()); err != nil || !c.renewal.exporting {
		return err
	}
	return c.certs.Export(c.dir.Kubeconfig(), c.server, adminLeaf)
}
