package image

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/opencontainers/go-digest"
	corev1 "k8s.io/api/core/v1"
)

// registrySource reads one repository at one endpoint, with one login, for the length of one pull.
type registrySource struct {
	endpoint
	login  login
	ctx    context.Context
	puller *remote.Puller
	repo   name.Repository
}

// sourcesFor returns at least one source, in the order to try them. None has sent a request yet.
func (s *Store) sourcesFor(ctx context.Context, named reference.Named, pullSecrets []corev1.Secret) (sources []*registrySource, done func(), err error) {
	endpoints, err := s.Hosts.endpoints(reference.Domain(named))
	if err != nil {
		return nil, nil, err
	}
	var closers []func()
	for _, e := range endpoints {
		logins, err := e.logins(named, pullSecrets)
		if err != nil {
			return nil, nil, err
		}
		if len(logins) == 0 {
			logins = []login{{auth: authn.Anonymous}}
		}
		var options []name.Option
		if e.scheme == eitherScheme {
			options = append(options, name.Insecure)
		}
		registry, err := name.NewRegistry(e.host, options...)
		if err != nil {
			return nil, nil, err
		}
		e.host = registry.RegistryStr()
		configured, closeIdle := newEndpointTransport(e, named, s.transport)
		closers = append(closers, closeIdle)
		for _, l := range logins {
			key := holdKey{repository: e.host + "/" + configured.repository}
			if !l.isAnonymous() {
				key.login = l.proofs[0]
			}
			patient := patientTransport{next: redirectTransport{next: configured, registry: e.host}, holds: &s.holds, key: key}
			puller, err := remote.NewPuller(remote.WithAuth(l.auth), remote.WithTransport(patient), remote.WithUserAgent("podstead"))
			if err != nil {
				return nil, nil, err
			}
			sources = append(sources, &registrySource{endpoint: e, login: l, ctx: ctx, puller: puller, repo: registry.Repo(configured.repository)})
		}
	}
	return sources, func() {
		for _, closeIdle := range closers {
			closeIdle()
		}
	}, nil
}

// reference takes a name from parseName.
func (r *registrySource) reference(named reference.Named) name.Reference {
	if digested, ok := named.(reference.Digested); ok {
		return r.repo.Digest(digested.Digest().String())
	}
	return r.repo.Tag(named.(reference.Tagged).Tag())
}

// manifest returns only content that has the digest. go-containerregistry takes the server's word
// for it if the Content-Type is that of a signed schema 1 manifest, whatever the content is.
func (r *registrySource) manifest(ref name.Reference) (digest.Digest, []byte, error) {
	got, err := r.puller.Get(r.ctx, ref)
	if err != nil {
		return "", nil, err
	}
	d := digest.Digest(got.Digest.String())
	if d.Validate() != nil || d.Algorithm().FromBytes(got.Manifest) != d {
		return "", nil, fmt.Errorf("the manifest does not match its digest %s: if it has schema version 1, push the image again with a current tool", d)
	}
	return d, got.Manifest, nil
}

func (r *registrySource) openManifest(d digest.Digest) (io.ReadCloser, error) {
	_, content, err := r.manifest(r.repo.Digest(d.String()))
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

func (r *registrySource) openBlob(d digest.Digest) (io.ReadCloser, error) {
	blob, err := r.puller.Layer(r.ctx, r.repo.Digest(d.String()))
	if err != nil {
		return nil, err
	}
	return blob.Compressed()
}
