package image

import (
	"fmt"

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

// loginsFor returns the logins that pull secrets hold for a repository, in the kubelet's order.
func loginsFor(named reference.Named, pullSecrets []corev1.Secret) ([]login, error) {
	var logins []login
	for _, secret := range pullSecrets {
		keyring, err := secrets.MakeDockerKeyring([]corev1.Secret{secret}, &credentialprovider.BasicDockerKeyring{})
		if err != nil {
			// The parser's error may quote the Secret.
			return nil, fmt.Errorf("pull secret %q is not a valid Docker configuration: make it with `kubectl create secret docker-registry`", secret.Name)
		}
		matches, _ := keyring.Lookup(named.Name())
		for _, match := range matches {
			l := login{
				auth:   &authn.Basic{Username: match.Username, Password: match.Password},
				proofs: []string{digest.FromString(fmt.Sprintf("%q %q %q", named.Name(), match.Username, match.Password)).String()},
			}
			if secret.UID != "" {
				l.proofs = append(l.proofs, "secret:"+string(secret.UID))
			}
			logins = append(logins, l)
		}
	}
	return logins, nil
}
