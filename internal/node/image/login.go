package image

import (
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/opencontainers/go-digest"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/credentialprovider"
	"k8s.io/kubernetes/pkg/credentialprovider/secrets"
)

// login is one way to ask a registry for an image.
type login struct {
	auth authn.Authenticator
	// proofs recognise the login later: by its Secret, whose password may be
	// rotated, or by its password, which may be copied to another Secret.
	// The anonymous login has none.
	proofs []string
}

func (l login) isAnonymous() bool { return len(l.proofs) == 0 }

// logins returns those for the endpoint's own host, so that a registry's never reach its mirror.
func (e endpoint) logins(named reference.Named, pullSecrets []corev1.Secret) ([]login, error) {
	if !e.isMirror() {
		return loginsFor(named.Name(), pullSecrets)
	}
	host := e.host
	// The keyring would take a bare name for a user of Docker Hub, and answer with the login for that.
	if !strings.ContainsAny(host, ".:") {
		host += ":80"
		if e.scheme == "https" {
			host = e.host + ":443"
		}
	}
	_, repository := e.locate(named)
	return loginsFor(host+"/"+repository, pullSecrets)
}

// admitted reports whether pull secrets hold a login that an image has arrived with, from its registry or a mirror.
func (s *Store) admitted(a access, named reference.Named, pullSecrets []corev1.Secret) (bool, error) {
	logins, err := loginsFor(named.Name(), pullSecrets)
	if err != nil || a.admits(logins) {
		return err == nil, err
	}
	// The pull that follows reports a mistake in these.
	endpoints, _ := s.Hosts.endpoints(reference.Domain(named))
	return slices.ContainsFunc(endpoints, func(e endpoint) bool {
		logins, _ := e.logins(named, pullSecrets)
		return a.admits(logins)
	}), nil
}

// loginsFor returns the logins that pull secrets hold for a repository, in the kubelet's order.
func loginsFor(repository string, pullSecrets []corev1.Secret) ([]login, error) {
	var logins []login
	for _, secret := range pullSecrets {
		keyring, err := secrets.MakeDockerKeyring([]corev1.Secret{secret}, &credentialprovider.BasicDockerKeyring{})
		if err != nil {
			// The parser's error may quote the Secret.
			return nil, fmt.Errorf("pull secret %q is not a valid Docker configuration: make it with `kubectl create secret docker-registry`", secret.Name)
		}
		matches, _ := keyring.Lookup(repository)
		for _, match := range matches {
			l := login{
				auth:   &authn.Basic{Username: match.Username, Password: match.Password},
				proofs: []string{digest.FromString(fmt.Sprintf("%q %q %q", repository, match.Username, match.Password)).String()},
			}
			if secret.UID != "" {
				l.proofs = append(l.proofs, "secret:"+string(secret.UID))
			}
			logins = append(logins, l)
		}
	}
	return logins, nil
}
