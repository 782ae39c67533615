package image

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/opencontainers/go-digest"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
)

// Pull asks the registry, or its mirrors, what ref names now, and fetches the layers that the
// store lacks. At each host it tries the logins that pullSecrets have for that host, and is
// anonymous if there is none. The machine's own credentials are never used.
func (s *Store) Pull(ctx context.Context, ref string, pullSecrets []corev1.Secret) (Image, error) {
	return (&pull{Store: s, secrets: pullSecrets}).run(ctx, ref)
}

// PullFiles is Pull for an image that is only to be read, and so may be built for any platform.
func (s *Store) PullFiles(ctx context.Context, ref string, pullSecrets []corev1.Secret) (Image, error) {
	return (&pull{Store: s, secrets: pullSecrets, anyPlatform: true}).run(ctx, ref)
}

// pull is one under way.
type pull struct {
	*Store
	secrets     []corev1.Secret
	anyPlatform bool

	named    reference.Named
	failures []error
}

// resolution is what a source has said that the name stands for.
type resolution struct {
	by       *registrySource
	manifest digest.Digest
	// content is nil if it answered a HEAD.
	content []byte
}

func (p *pull) run(ctx context.Context, ref string) (img Image, err error) {
	if p.named, err = parseName(ref); err != nil {
		return Image{}, err
	}
	sources, done, err := p.sourcesFor(ctx, p.named, p.secrets)
	if err != nil {
		return Image{}, fmt.Errorf("pulling %s: %w", p.named, err)
	}
	defer done()
	release, err := p.lockShared(ctx)
	if err != nil {
		return Image{}, err
	}
	defer release()

	img, ok := p.from(ctx, sources)
	if !ok {
		return Image{}, fmt.Errorf("pulling %s: %w", p.named, p.failure())
	}
	if len(p.failures) > 0 {
		klog.FromContext(ctx).Info("Pulled an image after other hosts or logins had failed", "image", p.named.String(), "failures", p.failure())
	}
	return img, nil
}

// from has the first source that can do so resolve the name, and the first that can supply the content.
func (p *pull) from(ctx context.Context, sources []*registrySource) (Image, bool) {
	_, byDigest := p.named.(reference.Digested)
	suppliers := slices.DeleteFunc(slices.Clone(sources), func(s *registrySource) bool { return !s.pulls })
	resolvers := slices.DeleteFunc(slices.Clone(suppliers), func(s *registrySource) bool { return !s.resolves && !byDigest })
	if len(resolvers) == 0 {
		p.failures = append(p.failures, fmt.Errorf("%s lets no host do so: give one %s", sources[0].configuredIn, settingForms["capabilities"]))
	}
	for _, resolver := range resolvers {
		resolved, err := p.resolveAt(ctx, resolver)
		if err != nil {
			p.fail(resolver, err)
			// One that merely lacks the tag may still have the layers.
			if refusal, ok := errors.AsType[*transport.Error](err); !ok || refusal.StatusCode != http.StatusNotFound {
				suppliers = slices.DeleteFunc(suppliers, func(s *registrySource) bool { return s == resolver })
			}
			continue
		}
		if img, ok := p.reuse(ctx, resolved); ok {
			return img, true
		}
		for _, supplier := range suppliers {
			img, err := p.fetch(ctx, resolved, supplier)
			if err == nil {
				return img, true
			}
			p.fail(supplier, err)
		}
		break
	}
	return Image{}, false
}

func (p *pull) fail(source *registrySource, err error) {
	// go-containerregistry may have asked twice at once, and its URL is not the one that was used.
	if unanswered, ok := errors.AsType[*url.Error](err); ok && source.scheme != eitherScheme {
		err = fmt.Errorf("%s: %w", source.endpoint, unanswered.Err)
	} else if source.isMirror() {
		err = fmt.Errorf("%s: %w", source.endpoint, err)
	}
	p.failures = append(p.failures, err)
}

// failure joins them on one line, since `kubectl get events` shows only a message's first.
func (p *pull) failure() (all error) {
	for _, err := range p.failures {
		if all != nil {
			err = fmt.Errorf("%w; %w", all, err)
		}
		all = err
	}
	return all
}

func (p *pull) resolveAt(ctx context.Context, source *registrySource) (resolution, error) {
	// Registries count a GET of a manifest against a quota, and not a HEAD.
	head, err := source.puller.Head(ctx, source.reference(p.named))
	if err == nil {
		return resolution{by: source, manifest: digest.Digest(head.Digest.String())}, nil
	}
	if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		return resolution{}, err
	}
	// Any other failure is left to the GET: not all registries support HEAD, and its answer gives no reason.
	return p.getAt(source)
}

func (p *pull) getAt(source *registrySource) (resolution, error) {
	manifest, content, err := source.manifest(source.reference(p.named))
	return resolution{by: source, manifest: manifest, content: content}, err
}

// reuse gives out the stored image, if it is whole and the login has had it before.
func (p *pull) reuse(ctx context.Context, resolved resolution) (Image, bool) {
	repo, err := p.readRepository(p.named.Name())
	if err != nil {
		return Image{}, false
	}
	known, l := repo.Manifests[resolved.manifest], resolved.by.login
	if known == nil || !known.admits([]login{l}) {
		return Image{}, false
	}
	img, err := p.use(p.named, resolved.manifest, *known)
	if err == nil {
		err = p.record(ctx, p.named, resolved.manifest, entry{ID: known.ID, Foreign: known.Foreign, access: l.access()})
	}
	return img, err == nil
}

// fetch installs the image from one source. The layers that it gets before a failure need not come from the next.
func (p *pull) fetch(ctx context.Context, resolved resolution, from *registrySource) (img Image, err error) {
	// The image is public only if neither needed a login.
	l := from.login
	if l.isAnonymous() {
		l = resolved.by.login
	}
	switch {
	case from != resolved.by:
		resolved.content, err = readDocument(func() (io.ReadCloser, error) { return from.openManifest(resolved.manifest) })
	case resolved.content == nil:
		resolved, err = p.getAt(from)
	}
	if err != nil {
		return Image{}, err
	}
	repo, err := p.readRepository(p.named.Name())
	if err != nil {
		return Image{}, err
	}
	image, err := resolve(from, resolved.content, 0)
	if err != nil {
		return Image{}, err
	}
	image.anyPlatform = p.anyPlatform
	arrival := entry{Foreign: image.foreignPlatform(), access: l.access()}
	secrets, served := p.secrets, repo.Manifests[resolved.manifest]
	// A mirror that has a private image's manifest, and not its layers, must not make them public.
	if from.isMirror() && l.isAnonymous() {
		secrets, served = nil, nil
	}
	if arrival.ID, err = p.install(ctx, image, p.newReader(l.access(), []login{l}, secrets, served)); err != nil {
		return Image{}, err
	}
	if err := p.record(ctx, p.named, resolved.manifest, arrival); err != nil {
		return Image{}, err
	}
	return p.use(p.named, resolved.manifest, arrival)
}
