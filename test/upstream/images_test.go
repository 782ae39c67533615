package upstream

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

// pushImages stands in for the registries that a private host cannot reach, and returns the file that tells the suite so.
func pushImages(t *testing.T, registry *images.Registry) (repoList string) {
	repoList = filepath.Join(t.TempDir(), "repositories.yaml")
	check(t, os.WriteFile(repoList, fmt.Appendf(nil, "{promoterE2eRegistry: %[1]q, gcRegistry: %[1]q, gcEtcdRegistry: %[1]q}", registry.Host), 0o600))
	list := exec.Command(filepath.Join(suiteDir, "e2e.test"), "--list-images")
	list.Env = append(os.Environ(), "KUBE_TEST_REPO_LIST="+repoList)
	refs, err := list.Output()
	check(t, err)
	built := standIns(t)
	for ref := range strings.FieldsSeq(string(refs)) {
		tagged, ours := strings.CutPrefix(ref, registry.Host+"/")
		if repository, _, _ := strings.Cut(tagged, ":"); ours && built[repository] != nil {
			// Two tags of a repository must be two images.
			image, err := mutate.AppendLayers(built[repository], images.Layer(t, images.File{Path: "/etc/image", Content: tagged}))
			check(t, err)
			registry.Push(t, tagged, image)
		}
	}
	return repoList
}

// standIns has, by repository, the images that the conformance tests use. They hold upstream's own programs, and Debian's for Alpine's.
func standIns(t *testing.T) map[string]v1.Image {
	fromSuite := func(source, target string, mode int64) images.File {
		content, err := os.ReadFile(filepath.Join(suiteDir, source))
		check(t, err)
		return images.File{Path: target, Content: string(content), Mode: mode}
	}
	installed := func(programs ...string) v1.Layer {
		for i, name := range programs {
			programs[i] = isolate.Need(t, name)
		}
		return images.Installed(t, programs...)
	}
	entrypoint := func(program string, args ...string) v1.Config {
		return v1.Config{Entrypoint: []string{program}, Cmd: args}
	}
	base := []v1.Layer{images.BusyboxLayer(t), installed("bash"), images.Layer(t,
		// Debian's busybox shell runs its own commands ahead of the PATH, and drops variables with a dash in their names.
		images.File{Path: "/bin/sh", Link: isolate.Need(t, "bash")},
		images.File{Path: "/bin/bash", Link: isolate.Need(t, "bash")},
		images.File{Path: "/usr/bin/tail", Link: "/bin/busybox"},
		images.File{Path: "/usr/bin/env", Link: "/bin/busybox"},
		images.File{Path: "/root/"}, images.File{Path: "/var/run/"}, images.File{Path: "/var/www/"},
	)}
	on := func(config v1.Config, layers ...v1.Layer) v1.Image {
		config.Env = []string{"PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
		return images.New(t, config, slices.Concat(base, layers)...)
	}

	pause := on(v1.Config{Entrypoint: []string{isolate.Need(t, "catatonit"), "-P"}, User: "65535:65535"}, installed("catatonit"))
	tools := installed("curl", "dig", "getent", "ip", "nc.openbsd", "socat", "ss")
	agnhost := images.Layer(t, append(servedRepository(t, "/var/registry/pause", "testing", pause),
		fromSuite("agnhost", "/agnhost", 0o755),
		fromSuite("images/agnhost/porter/localhost.crt", "/localhost.crt", 0),
		fromSuite("images/agnhost/porter/localhost.key", "/localhost.key", 0),
		images.File{Path: "/agnhost-2", Link: "agnhost"},
		images.File{Path: "/usr/bin/nc", Link: isolate.Need(t, "nc.openbsd")},
		images.File{Path: "/uploads/"},
		images.File{Path: "/etc/passwd", Content: "root:x:0:0::/root:/bin/sh\nuser-defined-in-image:x:1000:1000::/:/bin/sh\n"},
		images.File{Path: "/etc/group", Content: "root:x:0:\nuser-defined-in-image:x:1000:\ngroup-defined-in-image:x:50000:user-defined-in-image\n"},
	)...)
	return map[string]v1.Image{
		"pause":             pause,
		"busybox":           on(v1.Config{Cmd: []string{"sh"}}, images.Layer(t, images.File{Path: "/bin/sh", Content: busyboxShell, Mode: 0o755})),
		"nonroot":           on(v1.Config{Cmd: []string{"sh"}, User: "1234"}),
		"nonewprivs":        on(v1.Config{Cmd: []string{"/nnp"}}, images.Layer(t, fromSuite("nonewprivs", "/nnp", 0o6755))),
		"glibc-dns-testing": on(v1.Config{Cmd: []string{"bash"}}, tools),
		"agnhost":           on(entrypoint("/agnhost", "pause"), tools, agnhost),
		"nautilus":          on(entrypoint("/agnhost", "test-webserver"), agnhost, images.Layer(t, fromSuite("images/nautilus/html/data.json", "/data.json", 0))),
		"sample-apiserver":  on(entrypoint("/sample-apiserver"), images.Layer(t, fromSuite("sample-apiserver", "/sample-apiserver", 0o755))),
		"etcd":              on(entrypoint("etcd"), images.Layer(t, fromSuite("etcd", "/usr/local/bin/etcd", 0o755))),
		"kitten": on(entrypoint("/agnhost", "test-webserver"), agnhost, images.Layer(t,
			fromSuite("images/kitten/html/data.json", "/data.json", 0),
			images.File{Path: "/etc/os-release", Content: `NAME="Stand-in for Alpine Linux"`},
		)),
		"nginx": on(v1.Config{Cmd: []string{"nginx"}}, installed("nginx"), images.Layer(t,
			images.File{Path: "/etc/nginx/nginx.conf", Content: nginxConfig},
			images.File{Path: "/usr/share/nginx/html/index.html", Content: "nginx\n"},
			images.File{Path: "/var/lib/nginx/"}, images.File{Path: "/var/log/nginx/"},
		)),
	}
}

// busyboxShell is busybox's, whose messages some tests expect, unless that would drop a variable.
const busyboxShell = `#!/bin/bash
while read -rd '' variable; do
	[[ $variable =~ ^[[:alpha:]_][[:alnum:]_]*= ]] || exec -a /bin/sh /bin/bash "$@"
done </proc/self/environ
exec -a /bin/sh /bin/busybox "$@"
`

const nginxConfig = `daemon off;
user nobody nogroup;
pid /var/run/nginx.pid;
events {}
http {
	server { root /usr/share/nginx/html; }
}
`

// servedRepository lays an image out as agnhost's registry reads it.
func servedRepository(t *testing.T, dir, tag string, image v1.Image) (files []images.File) {
	add := func(kind string, content []byte, err error) v1.Hash {
		check(t, err)
		digest, _, err := v1.SHA256(bytes.NewReader(content))
		check(t, err)
		files = append(files, images.File{Path: path.Join(dir, kind, digest.Algorithm, digest.Hex[:2], digest.Hex, "data"), Content: string(content)})
		return digest
	}
	layers, err := image.Layers()
	check(t, err)
	for _, layer := range layers {
		compressed, err := layer.Compressed()
		check(t, err)
		content, err := io.ReadAll(compressed)
		add("blobs", content, err)
	}
	config, err := image.RawConfigFile()
	add("blobs", config, err)
	manifest, err := image.RawManifest()
	digest := add("manifests", manifest, err)
	return append(files, images.File{Path: path.Join(dir, "manifests", tag), Content: digest.String() + "\n"})
}
