package certificates

import (
	"bytes"
	"context"
	"encoding/pem"
	"fmt"
	"slices"
	"sync"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	certificateinformers "k8s.io/client-go/informers/certificates"
	"k8s.io/client-go/informers/internalinterfaces"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet/clustertrustbundle"
	"k8s.io/utils/ptr"
)

// The manager's cache is turned off. It misses changes to a signer's bundle that is read by name,
// and takes a selector that matches nothing for one that matches everything.
const alreadyExpired = -time.Hour

// Bundles reads ClusterTrustBundles. It is safe for concurrent use.
type Bundles struct {
	// start watches the bundles from its first call on.
	start func() (*bundleReader, error)

	mu        sync.Mutex
	listeners map[*corev1.ClusterTrustBundleProjection]func()
}

type bundleReader struct {
	informer *informer
	manager  clustertrustbundle.Manager
}

// NewBundles returns a Bundles that works until ctx ends.
func NewBundles(ctx context.Context, client kubernetes.Interface) *Bundles {
	b := &Bundles{listeners: map[*corev1.ClusterTrustBundleProjection]func(){}}
	b.start = sync.OnceValues(func() (*bundleReader, error) {
		bundles := newInformer(client.CertificatesV1().RESTClient(), "clustertrustbundles", &certificatesv1.ClusterTrustBundle{}, fields.Everything())
		quiet := klog.NewContext(ctx, klog.FromContext(ctx).V(4))
		manager, err := clustertrustbundle.NewGAInformerManager(quiet, bundleFactory{bundles: bundles}, 1, alreadyExpired)
		if err != nil {
			return nil, err
		}
		if _, err := onChange(bundles, b.notify); err != nil {
			return nil, err
		}
		go bundles.RunWithContext(ctx)
		return &bundleReader{bundles, manager}, nil
	})
	return b
}

// Follow calls changed whenever what Get returns for source may have changed, until stop is called. changed must not block.
func (b *Bundles) Follow(source *corev1.ClusterTrustBundleProjection, changed func()) (stop func()) {
	own := *source
	b.mu.Lock()
	defer b.mu.Unlock()
	b.listeners[&own] = changed
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.listeners, &own)
	}
}

func (b *Bundles) notify(bundle *certificatesv1.ClusterTrustBundle) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for source, changed := range b.listeners {
		if ptr.Equal(source.Name, &bundle.Name) || ptr.Equal(source.SignerName, &bundle.Spec.SignerName) {
			changed()
		}
	}
}

// Get returns the certificates that source selects, in PEM, each once.
func (b *Bundles) Get(ctx context.Context, source *corev1.ClusterTrustBundleProjection) ([]byte, error) {
	reader, err := b.start()
	if err != nil {
		return nil, err
	}
	if err := reader.informer.awaitSync(ctx); err != nil {
		return nil, err
	}
	optional := ptr.Deref(source.Optional, false)
	if source.Name != nil {
		anchors, err := reader.manager.GetTrustAnchorsByName(ctx, *source.Name, optional)
		return sorted(anchors), err
	}
	signer := ptr.Deref(source.SignerName, "")
	anchors, err := reader.manager.GetTrustAnchorsBySigner(ctx, signer, source.LabelSelector, optional)
	switch {
	case err == nil:
		return sorted(anchors), nil
	case source.LabelSelector == nil:
		return nil, fmt.Errorf("no ClusterTrustBundle of signer %q is selected: set labelSelector, to {} for all", signer)
	}
	return nil, fmt.Errorf("signer %q, labels %s: %w", signer, metav1.FormatLabelSelector(source.LabelSelector), err)
}

// sorted undoes the manager's shuffling, which would rewrite a file whose certificates have not changed.
func sorted(anchors []byte) []byte {
	var blocks [][]byte
	for block, rest := pem.Decode(anchors); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, pem.EncodeToMemory(block))
	}
	slices.SortFunc(blocks, bytes.Compare)
	return bytes.Join(blocks, nil)
}

// bundleFactory is as much of a factory as the manager uses. A real one would link an informer for every API.
type bundleFactory struct {
	informers.SharedInformerFactory
	bundles cache.SharedIndexInformer
}

func (f bundleFactory) Certificates() certificateinformers.Interface {
	return certificateinformers.New(f, metav1.NamespaceAll, nil)
}

func (f bundleFactory) InformerFor(runtime.Object, internalinterfaces.NewInformerFunc) cache.SharedIndexInformer {
	return f.bundles
}
