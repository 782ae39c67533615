package image

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/podstead/podstead/internal/node/tree"
)

const (
	// DefaultHostsDir is where registries are configured, unless the user says otherwise.
	DefaultHostsDir HostsDir = "/etc/podstead/certs.d"

	hostsFile = "hosts.toml"
)

// HostsDir is a directory in the form of containerd's certs.d. It need not exist, and is read at each pull.
//
// containerd's own reader is not used, since it only logs a mistake and then pulls as if there were no file.
type HostsDir string

// find returns the directory that configures a registry, or "".
func (d HostsDir) find(registry string) (string, error) {
	if d == "" {
		return "", nil
	}
	names := []string{registry, "_default"}
	if i := strings.LastIndex(registry, ":"); i > 0 {
		names = slices.Insert(names, 0, registry[:i]+"_"+registry[i+1:]+"_")
	}
	for _, name := range names {
		dir := filepath.Join(string(d), name)
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			return dir, err
		}
	}
	return "", nil
}

// endpoints returns where a registry's images are to be had, in order.
func (d HostsDir) endpoints(registry string) ([]endpoint, error) {
	dir, err := d.find(registry)
	if err != nil {
		return nil, err
	}
	own := ownEndpoint(registry)
	if dir == "" {
		own.configuredIn = filepath.Join(string(d), registry, hostsFile)
		return []endpoint{own}, nil
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%w: it must be a directory that holds %s", err, hostsFile)
	}
	own.configuredIn = filepath.Join(dir, hostsFile)
	if slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Name() == hostsFile }) {
		text, err := readText(own.configuredIn)
		if err != nil {
			return nil, err
		}
		if len(text) > 0 {
			endpoints, err := parseHosts(string(text), own)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", own.configuredIn, err)
			}
			return endpoints, nil
		}
	}
	certificates, err := dockerCertificates(dir, files)
	if err == nil {
		own.tls, err = certificates.load(dir)
	}
	return []endpoint{own}, err
}

// ChangedAt is when the configuration for an image's registry was last edited, or zero if there is none.
func (d HostsDir) ChangedAt(ref string) (latest time.Time) {
	named, err := parseName(ref)
	if err != nil {
		return latest
	}
	if dir, _ := d.find(reference.Domain(named)); dir != "" {
		tree.Visit(dir+"/", func(info fs.FileInfo) {
			if changed := tree.ChangedAt(info); changed.After(latest) {
				latest = changed
			}
		})
	}
	return latest
}

// tlsFiles are a host's settings for TLS. Relative paths start at its directory.
type tlsFiles struct {
	authorities []string
	// clients are pairs of a certificate and a key, which may be one file.
	clients    [][2]string
	skipVerify bool
}

// dockerCertificates reads the layout of /etc/docker/certs.d, which applies where there is no hosts.toml.
func dockerCertificates(dir string, files []fs.DirEntry) (found tlsFiles, err error) {
	for _, file := range files {
		switch name := file.Name(); {
		case name != hostsFile && slices.Contains([]string{hostsFile, hostsFile + ".txt", "host.toml"}, strings.ToLower(name)):
			return found, fmt.Errorf("%s is not read under that name: rename it to %s", filepath.Join(dir, name), hostsFile)
		case file.IsDir():
		case strings.HasSuffix(name, ".crt"):
			found.authorities = append(found.authorities, name)
		case strings.HasSuffix(name, ".cert"):
			key := strings.TrimSuffix(name, ".cert") + ".key"
			if !slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Name() == key }) {
				key = name
			}
			found.clients = append(found.clients, [2]string{name, key})
		}
	}
	return found, nil
}

// load returns nil if nothing differs from the defaults.
func (f tlsFiles) load(dir string) (*tls.Config, error) {
	if len(f.authorities) == 0 && len(f.clients) == 0 && !f.skipVerify {
		return nil, nil
	}
	locate := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(dir, name)
	}
	config := &tls.Config{InsecureSkipVerify: f.skipVerify}
	for _, name := range f.authorities {
		pem, err := readText(locate(name))
		if err != nil {
			return nil, fmt.Errorf("ca: %w: put the authority's certificate there, or correct the path", err)
		}
		if config.RootCAs == nil {
			if config.RootCAs, err = x509.SystemCertPool(); err != nil {
				return nil, err
			}
		}
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ca: %s holds no certificate in PEM: if it is in DER, convert it with `openssl x509 -inform der`", locate(name))
		}
	}
	for _, pair := range f.clients {
		certificate, certificateErr := readText(locate(pair[0]))
		key, keyErr := readText(locate(pair[1]))
		if err := cmp.Or(certificateErr, keyErr); err != nil {
			return nil, fmt.Errorf("client: %w: put the file there, or correct the path", err)
		}
		client, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf(`client: %s: %w: give a certificate and its unencrypted key in PEM, in one file or as client = [["client.cert", "client.key"]]`, locate(pair[0]), err)
		}
		config.Certificates = append(config.Certificates, client)
	}
	return config, nil
}

// readText reads UTF-8, or UTF-16 that begins with a byte order mark.
func readText(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return text, err
}
