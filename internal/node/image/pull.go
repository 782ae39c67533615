package image

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/opencontainers/go-digest"
	corev1 "k8s.io/api/core/v1"
)

// Pull asks the registry what ref names now, and fetches the layers that the
// store lacks. It tries each matching login of pullSecrets in turn, and is
// anonymous if there is none. The host's own credentials are never used.
func (s *Store) Pull(ctx context.Context, ref string, pullSecrets []corev1.Secret) (Image, error) {
	named, err := parseName(ref)
	if err != nil {
		return Image{}, err
	}
	logins, err := loginsFor(named, pullSecrets)
	if err != nil {
		return Image{}, err
	}
	if len(logins) == 0 {
		logins = []login{{auth: authn.Anonymous}}
	}
	release, err := s.lockShared(ctx)
	if err != nil {
		return Image{}, err
	}
	defer release()

	var failures []error
	for _, l := range logins {
		img, err := s.pullAs(ctx, named, l, pullSecrets)
		if err == nil {
			return img, nil
		}
		failures = append(failures, err)
	}
	return Image{}, fmt.Errorf("pulling %s: %w", named, errors.Join(failures...))
}

func (s *Store) pullAs(ctx context.Context, named reference.Named, l login, pullSecrets []corev1.Secret) (Image, error) {
	var options []name.Option
	if isLoopback(reference.Domain(named)) {
		options = append(options, name.Insecure)
	}
	ref, err := name.ParseReference(named.String(), options...)
	if err != nil {
		return Image{}, err
	}
	puller, err := remote.NewPuller(remote.WithAuth(l.auth), remote.WithTransport(s.transportFor(named, l)), remote.WithUserAgent("podstead"))
	if err != nil {
		return Image{}, err
	}
	repo, err := s.readRepository(named.Name())
	if err != nil {
		return Image{}, err
	}
	// Registries count a GET of a manifest against a quota, and not a HEAD.
	head, err := puller.Head(ctx, ref)
	if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		return Image{}, err
	}
	// Any other failure is left to the GET: not all registries support HEAD, and its answer gives no reason.
	if err == nil {
		manifest := digest.Digest(head.Digest.String())
		if known := repo.Manifests[manifest]; known != nil && known.admits([]login{l}) {
			if img, err := s.use(named, manifest, known.ID); err == nil {
				return img, s.record(ctx, named, manifest, entry{ID: known.ID, access: l.access()})
			}
		}
	}
	top, err := puller.Get(ctx, ref)
	if err != nil {
		return Image{}, err
	}
	image, err := resolve(registrySource{ctx, puller, ref.Context()}, top.Manifest, 0)
	if err != nil {
		return Image{}, err
	}
	manifest := digest.Digest(top.Digest.String())
	id, err := s.install(ctx, image, s.newReader(l.access(), []login{l}, pullSecrets, repo.Manifests[manifest]))
	if err != nil {
		return Image{}, err
	}
	if err := s.record(ctx, named, manifest, entry{ID: id, access: l.access()}); err != nil {
		return Image{}, err
	}
	return s.use(named, manifest, id)
}

func (s *Store) transportFor(named reference.Named, l login) http.RoundTripper {
	key := holdKey{repository: named.Name()}
	if len(l.proofs) > 0 {
		key.login = l.proofs[0]
	}
	return patientTransport{next: redirectTransport{next: s.transport, registry: reference.Domain(named)}, holds: &s.holds, key: key}
}

// registrySource reads one repository for the length of one pull.
type registrySource struct {
	ctx    context.Context
	puller *remote.Puller
	repo   name.Repository
}

func (r registrySource) openManifest(d digest.Digest) (io.ReadCloser, error) {
	manifest, err := r.puller.Get(r.ctx, r.repo.Digest(d.String()))
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(manifest.Manifest)), nil
}

func (r registrySource) openBlob(d digest.Digest) (io.ReadCloser, error) {
	blob, err := r.puller.Layer(r.ctx, r.repo.Digest(d.String()))
	if err != nil {
		return nil, err
	}
	return blob.Compressed()
}
