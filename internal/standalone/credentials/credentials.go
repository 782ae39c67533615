// Package credentials keeps the standalone's keys and certificates on disk and current.
// Keys of authorities are kept for ever; everything else is issued again at each start, and when it is due.
package credentials

import (
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/pki"
)

const (
	// MaxLeafLifetime is also the default.
	MaxLeafLifetime   = 365 * 24 * time.Hour
	authorityLifetime = 10 * MaxLeafLifetime
)

// earliest is older than this code. It exposes the clock of a board without a battery before there is any certificate.
var earliest = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

// An Authority is the name of a certificate authority.
type Authority string

const (
	// Cluster signs what the API server and the node trust.
	Cluster Authority = "ca"
	// FrontProxy signs the one client that may name the user in a header. It is separate so that no other client can.
	FrontProxy Authority = "front-proxy-ca"
)

// A Leaf is a certificate to keep current. Its Lifetime is set by the Manager.
type Leaf struct {
	Name   string
	Signer Authority
	pki.Request
}

// A Manager owns one directory of credentials. Refresh must not be called concurrently.
type Manager struct {
	LeafLifetime time.Duration

	dir    string
	issued map[string]pki.Credential
}

// NewManager returns the Manager of dir.
func NewManager(dir string) *Manager {
	return &Manager{LeafLifetime: MaxLeafLifetime, dir: dir, issued: map[string]pki.Credential{}}
}

// LeafFile holds both a leaf's certificate and its key, so that no reader sees half a renewal.
func (k *Manager) LeafFile(name string) string { return filepath.Join(k.dir, name+".pem") }

// AuthorityFile holds an authority's certificate.
func (k *Manager) AuthorityFile(a Authority) string { return filepath.Join(k.dir, string(a)+".crt") }

// AuthorityKeyFile holds an authority's key.
func (k *Manager) AuthorityKeyFile(a Authority) string { return filepath.Join(k.dir, string(a)+".key") }

// ServiceAccountKeyFile holds the key that signs service account tokens.
func (k *Manager) ServiceAccountKeyFile() string { return filepath.Join(k.dir, "service-account.key") }

// Refresh writes whatever is missing, due, short of a name, or from an earlier start.
// If the clock is behind, the error is a *pki.ClockError.
func (k *Manager) Refresh(leaves []Leaf, now time.Time) error {
	if now.Before(earliest) {
		return &pki.ClockError{Now: now, Earliest: earliest}
	}
	if err := os.MkdirAll(k.dir, 0o700); err != nil {
		return err
	}
	if _, err := ensureKey(k.ServiceAccountKeyFile()); err != nil {
		return err
	}
	authorities := map[Authority]pki.Authority{}
	for _, name := range []Authority{Cluster, FrontProxy} {
		authority, err := k.ensureAuthority(name, now)
		if err != nil {
			return err
		}
		authorities[name] = authority
	}
	for _, leaf := range leaves {
		if current, ok := k.issued[leaf.Name]; ok && current.Fresh(now) && current.Covers(leaf.Request) {
			continue
		}
		if err := k.issue(leaf, authorities[leaf.Signer], now); err != nil {
			return fmt.Errorf("issuing %s: %w", k.LeafFile(leaf.Name), err)
		}
	}
	return nil
}

func (k *Manager) issue(leaf Leaf, signer pki.Authority, now time.Time) error {
	leaf.Lifetime = k.LeafLifetime
	credential, err := signer.Issue(leaf.Request, now)
	if err != nil {
		return err
	}
	keyPEM, err := pki.KeyPEM(credential.Key)
	if err != nil {
		return err
	}
	if err := datadir.WriteFile(k.LeafFile(leaf.Name), append(credential.CertificatePEM(), keyPEM...)); err != nil {
		return err
	}
	k.issued[leaf.Name] = credential
	return nil
}

func (k *Manager) ensureAuthority(name Authority, now time.Time) (pki.Authority, error) {
	file, keyFile := k.AuthorityFile(name), k.AuthorityKeyFile(name)
	certificatePEM, err := os.ReadFile(file)
	if err == nil {
		keyPEM, err := os.ReadFile(keyFile)
		if err != nil {
			return pki.Authority{}, fmt.Errorf("%w: restore it, or remove %s to start a new authority", err, file)
		}
		authority, err := pki.ParseAuthority(certificatePEM, keyPEM)
		switch {
		case err != nil:
			return pki.Authority{}, fmt.Errorf("%s and %s: %w: restore them, or remove both to start a new authority", file, keyFile, err)
		case now.Before(authority.Certificate.NotBefore):
			return pki.Authority{}, fmt.Errorf("%w (if the clock is right, remove %s and it will be signed again)",
				&pki.ClockError{Now: now, Earliest: authority.Certificate.NotBefore}, file)
		case authority.Fresh(now):
			return authority, nil
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return pki.Authority{}, err
	}
	key, err := ensureKey(keyFile)
	if err != nil {
		return pki.Authority{}, err
	}
	authority, err := pki.NewAuthority("podstead-"+string(name), key, authorityLifetime, now)
	if err != nil {
		return pki.Authority{}, err
	}
	return authority, datadir.WriteFile(file, authority.CertificatePEM())
}

// ensureKey returns the key in file, making one if there is no such file.
func ensureKey(file string) (crypto.Signer, error) {
	keyPEM, err := os.ReadFile(file)
	if err == nil {
		key, err := pki.ParseKey(keyPEM)
		if err != nil {
			return nil, fmt.Errorf("%s: %w: restore it, or remove it to get a new key", file, err)
		}
		return key, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	key, err := pki.NewKey(0)
	if err != nil {
		return nil, err
	}
	if keyPEM, err = pki.KeyPEM(key); err != nil {
		return nil, err
	}
	return key, datadir.WriteFile(file, keyPEM)
}
