package volume

import (
	"context"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/certificates"
)

// followCertificates has the volume's certificates issued, and it refreshed when they or its trust bundles change, until ctx ends.
func (f *projection) followCertificates(ctx context.Context, pod *corev1.Pod, v *corev1.Volume) {
	for index, source := range f.source.Sources {
		if source.ClusterTrustBundle != nil {
			context.AfterFunc(ctx, f.manager.bundles.Follow(source.ClusterTrustBundle, f.changed.raise))
		}
		if source.PodCertificate != nil {
			f.manager.issuer.Track(pod, v, index, f.inheritedCredential(source.PodCertificate), f.changed.raise)
			context.AfterFunc(ctx, func() { f.manager.issuer.Forget(pod.UID) })
		}
	}
}

// inheritedCredential reads back what an earlier Manager wrote, so that the volume's other files need not wait for the signer.
func (f *projection) inheritedCredential(source *corev1.PodCertificateProjection) certificates.Credential {
	if !f.inherited {
		return certificates.Credential{}
	}
	var failed bool
	read := func(path string) []byte {
		if path == "" {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(f.dir, path))
		failed = failed || err != nil
		return data
	}
	held := certificates.Credential{Key: read(source.KeyPath), Chain: read(source.CertificateChainPath)}
	if key, chain := pem.Decode(read(source.CredentialBundlePath)); key != nil {
		held = certificates.Credential{Key: pem.EncodeToMemory(key), Chain: chain}
	}
	if failed {
		return certificates.Credential{}
	}
	return held
}

func (f *projection) certificateFiles(ctx context.Context, source *corev1.PodCertificateProjection, index int, pod *corev1.Pod) (payload, error) {
	issued, err := f.manager.issuer.Get(ctx, pod.UID, f.name, index)
	if err != nil {
		return nil, err
	}
	files := payload{}
	files[source.CredentialBundlePath] = f.credentialFile(slices.Concat(issued.Key, issued.Chain), pod)
	files[source.KeyPath] = f.credentialFile(issued.Key, pod)
	files[source.CertificateChainPath] = f.credentialFile(issued.Chain, pod)
	delete(files, "")
	return files, nil
}

func (f *projection) trustBundleFile(ctx context.Context, source *corev1.ClusterTrustBundleProjection, pod *corev1.Pod) (payload, error) {
	anchors, err := f.manager.bundles.Get(ctx, source)
	if err != nil {
		return nil, err
	}
	return payload{source.Path: f.credentialFile(anchors, pod)}, nil
}
