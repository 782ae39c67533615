package image

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"golang.org/x/text/encoding/unicode"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

// configure writes a file below the store's certs.d, and returns its path.
func configure(t *testing.T, s *Store, name, format string, args ...any) string {
	if s.Hosts == "" {
		s.Hosts = HostsDir(t.TempDir())
	}
	path := filepath.Join(string(s.Hosts), name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	return path
}

// onLAN serves at the private host's own address, which is not loopback. Without config it speaks plain HTTP.
func onLAN(t *testing.T, config *tls.Config, handler http.Handler) (host string) {
	server := &httptest.Server{
		Listener: must(net.Listen("tcp", isolate.Address+":0")), TLS: config,
		Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)},
	}
	if config != nil {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func (r testRegistry) proxy() http.Handler {
	return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.host})
}

// journal notes what registries are asked for.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) registry(t *testing.T, name string, intercept func(http.ResponseWriter, *http.Request) bool) testRegistry {
	return newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/v2/" {
			_, password, _ := r.BasicAuth()
			what, _, _ := strings.Cut(r.URL.Path, ":")
			j.mu.Lock()
			j.lines = append(j.lines, strings.Join(strings.Fields(fmt.Sprint(name, " ", r.Method, " ", what, " ", r.URL.Query().Get("ns"), " ", password, " ", r.Header.Get("X-Key"))), " "))
			j.mu.Unlock()
		}
		return intercept != nil && intercept(w, r)
	})
}

func (j *journal) expect(t *testing.T, want ...string) {
	t.Helper()
	j.mu.Lock()
	defer j.mu.Unlock()
	if got := slices.Compact(j.lines); !slices.Equal(got, want) {
		t.Errorf("the requests were\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	j.lines = nil
}

func TestMirrorsAreTriedInOrderWithinTheirCapabilities(t *testing.T) {
	var j journal
	origin, empty, cache := j.registry(t, "origin", lockedOut), j.registry(t, "empty", nil), j.registry(t, "cache", nil)
	s, right := newStore(t), pullSecret("mine", origin.host, "right")
	ref := origin.push(t, "app:1", imageOf(t, "true"))
	cache.push(t, "hub/app:0", imageOf(t, "true"))
	cache.push(t, "hub/app:1", imageOf(t, "stale"))
	configure(t, s, "_default/hosts.toml", `
[host."http://127.0.0.1:1"]
[host."http://%s"]
[host."http://%[2]s/v2/hub"]
  capabilities = ["pull"]
  override_path = true
  [host."http://%[2]s/v2/hub".header]
    x-key = ["key"]
`, empty.host, cache.host)
	img, err := s.Pull(t.Context(), ref, right)
	check(t, err)
	ns := " " + origin.host
	j.expect(t, "empty HEAD /v2/app/manifests/1"+ns, "empty GET /v2/app/manifests/1"+ns, "origin HEAD /v2/app/manifests/1 right",
		"empty GET /v2/app/manifests/sha256"+ns, "cache GET /v2/hub/app/manifests/sha256"+ns+" key", "cache GET /v2/hub/app/blobs/sha256"+ns+" key")
	if _, err := s.Get(ref, nil); img.Config.Cmd[0] != "true" || !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, and without the login %v", img.Config.Cmd, err)
	}

	// The registry's own directory takes the place of _default, at once.
	configure(t, s, strings.Replace(origin.host, ":", "_", 1)+"_/hosts.toml", "server = 'http://%s/v2/hub'\noverride_path = true", cache.host)
	if img = must(s.Pull(t.Context(), ref, right)); img.Config.Cmd[0] != "stale" {
		t.Errorf("got %v", img.Config.Cmd)
	}
	j.expect(t, "cache HEAD /v2/hub/app/manifests/1"+ns, "cache GET /v2/hub/app/manifests/1"+ns, "cache GET /v2/hub/app/blobs/sha256"+ns)
}

func TestAMirrorGetsOnlyItsOwnLogin(t *testing.T) {
	var j journal
	mirror, s := j.registry(t, "mirror", lockedOut), newStore(t)
	mirror.push(t, "library/app:1", imageOf(t, "a"))
	configure(t, s, "docker.io/hosts.toml", "server = 'http://%s'", mirror.host)
	hub := pullSecret("hub", "https://index.docker.io/v1/", "right-for-the-hub")
	_, err := s.Pull(t.Context(), "app:1", hub)
	wantError(t, err, "401")
	j.expect(t, "mirror HEAD /v2/library/app/manifests/1 docker.io", "mirror GET /v2/library/app/manifests/1 docker.io")

	own := pullSecret("own", mirror.host, "right")
	must(s.Pull(t.Context(), "app:1", slices.Concat(hub, own)))
	must(s.Get("app:1", own))
	if _, err := s.Get("app:1", hub); !errors.Is(err, ErrNotFound) {
		t.Errorf("without the mirror's login: %v", err)
	}
	for host, want := range map[string]int{"mirror": 0, "localhost": 0, "docker.io:5000": 0, "registry-1.docker.io": 1} {
		e := endpoint{registry: "docker.io", scheme: "https", host: host, path: apiRoot}
		if logins := must(e.logins(must(parseName("app")), hub)); len(logins) != want {
			t.Errorf("%s gets %d of Docker Hub's logins", host, len(logins))
		}
	}
}

func TestAMirrorWithoutTheLayersNeitherStopsAPullNorGivesThemAway(t *testing.T) {
	layer := fileLayer(t, "private")
	origin, mirror := newRegistry(t, lockedOut), newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if asksFor(r, layer) {
			_, _ = w.Write([]byte("something else"))
		}
		return asksFor(r, layer)
	})
	s, image, right := newStore(t), images.New(t, v1.Config{}, layer), pullSecret("mine", origin.host, "right")
	ref := origin.push(t, "app:1", image)
	mirror.push(t, "app:1", image)
	configure(t, s, origin.host+"/hosts.toml", `[host."http://%s"]`, mirror.host)
	for range 2 {
		must(s.Pull(t.Context(), ref, right))
		_, err := s.Pull(t.Context(), ref, nil)
		wantError(t, err, "401")
		if _, err := s.Get(ref, nil); !errors.Is(err, ErrNotFound) {
			t.Errorf("without the login: %v", err)
		}
	}
}

func TestAMirrorCannotPassOffAnotherManifest(t *testing.T) {
	genuine, other := imageOf(t, "genuine"), imageOf(t, "other")
	want := must(genuine.Digest()).String()
	origin := newRegistry(t, nil)
	mirror := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !asksForManifest(r, http.MethodGet) {
			return false
		}
		w.Header().Set("Content-Type", "application/vnd.docker.distribution.manifest.v1+prettyjws")
		w.Header().Set("Docker-Content-Digest", want)
		_, _ = w.Write(must(other.RawManifest()))
		return true
	})
	mirror.push(t, "app:other", other)
	for _, ref := range []string{origin.push(t, "app:1", genuine), origin.host + "/app@" + want} {
		s := newStore(t)
		configure(t, s, "_default/hosts.toml", "[host.'http://%s']\ncapabilities = ['pull']", mirror.host)
		if img := must(s.Pull(t.Context(), ref, nil)); img.Config.Cmd[0] != "genuine" {
			t.Errorf("%s is the image %v", ref, img.Config.Cmd)
		}
	}
}

func TestAMirrorBelowAPathWithATokenServer(t *testing.T) {
	s, reg, mux := newStore(t), newRegistry(t, nil), http.NewServeMux()
	reg.push(t, "app:1", imageOf(t, "a"))
	mux.HandleFunc("/v2/token", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"token": "good"}`) })
	mux.HandleFunc("/cache/v2/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer good" {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/v2/token"`, r.Host))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.StripPrefix("/cache", reg.proxy()).ServeHTTP(w, r)
	})
	configure(t, s, "registry.invalid/hosts.toml", `server = "http://%s/cache/"`, onLAN(t, nil, mux))
	_, err := s.Pull(t.Context(), "registry.invalid/app:1", nil)
	check(t, err)
}

func TestPlainHTTPIsForTheConfiguredHostAlone(t *testing.T) {
	s, reg := newStore(t), newRegistry(t, nil)
	reg.push(t, "app:1", imageOf(t, "a"))
	storage := onLAN(t, nil, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	mux := http.NewServeMux()
	mux.Handle("/", reg.proxy())
	mux.Handle("/v2/plain/", http.RedirectHandler("http://"+storage, http.StatusFound))
	mux.Handle("/v2/local/", http.RedirectHandler("http://"+reg.host, http.StatusFound))
	host := onLAN(t, nil, mux)

	configure(t, s, "unrelated/hosts.toml", "")
	_, err := s.Pull(t.Context(), host+"/app:1", nil)
	wantError(t, err, fmt.Sprintf(`put server = "http://%s" in %s/%[1]s/hosts.toml`, host, s.Hosts))
	for _, settings := range []string{"skip_verify = true", ""} {
		configure(t, s, host+"/hosts.toml", "server = 'http://%s'\n%s", host, settings)
		for name, want := range map[string]string{"plain": "over HTTPS", "local": "only a registry on loopback"} {
			_, err = s.Pull(t.Context(), host+"/"+name+":1", nil)
			wantError(t, err, want)
		}
		must(s.Pull(t.Context(), host+"/app:1", nil))
	}
}

func TestAFailedPullNamesEachHostAndTheFixOnOneLine(t *testing.T) {
	listener := must(net.Listen("tcp", isolate.Address+":0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			// Some servers answer a handshake as HTTP/0.9, with no status line.
			_, _ = io.WriteString(conn, "<!DOCTYPE HTML>")
			_, _ = io.Copy(io.Discard, conn)
			conn.Close()
		}
	}()
	s, host := newStore(t), listener.Addr().String()
	configure(t, s, host+"/hosts.toml", `[host."http://127.0.0.1:1"]`)
	_, err := s.Pull(t.Context(), host+"/app:1", nil)
	wantError(t, err, "127.0.0.1:1: connect: connection refused; https://"+host)
	wantError(t, err, fmt.Sprintf(`put server = "http://%s"`, host))
}

func TestPrivateAuthoritiesAndClientCertificates(t *testing.T) {
	authority := must(pki.NewAuthority("lab", must(pki.NewKey(0)), time.Hour, time.Now()))
	server := must(authority.Issue(pki.Request{CommonName: "registry", IPs: []net.IP{net.ParseIP(isolate.Address)}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, Lifetime: time.Hour}, time.Now()))
	client := must(authority.Issue(pki.Request{CommonName: "node", Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}, Lifetime: time.Hour}, time.Now()))
	ca, certificate, key := authority.CertificatePEM(), client.CertificatePEM(), must(pki.KeyPEM(client.Key))
	config := &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(server.CertificatePEM(), must(pki.KeyPEM(server.Key))))}, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM(ca)

	reg := newRegistry(t, nil)
	reg.push(t, "app:1", imageOf(t, "a"))
	config.ClientAuth = tls.RequestClientCert
	storage := onLAN(t, config.Clone(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(r.TLS.PeerCertificates) > 0 || r.Header.Get("X-Key") != "" {
			t.Error("the storage was sent what is meant for the registry")
		}
		reg.proxy().ServeHTTP(w, r)
	}))
	config.ClientAuth = tls.RequireAndVerifyClientCert
	host := onLAN(t, config, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/blobs/") {
			http.Redirect(w, r, "https://"+storage+r.URL.Path, http.StatusFound)
		} else {
			reg.proxy().ServeHTTP(w, r)
		}
	}))

	der, _ := pem.Decode(ca)
	for settings, want := range map[string]string{
		`# nothing`:     `add ca = "FILE" to DIR/hosts.toml`,
		`ca = "ca.pem"`: "wants a client certificate",
		"ca = 'ca.pem'\nclient = 'both.pem'\nheader = {x-key = 'key'}":   "",
		"ca = ['DIR/windows.pem']\nclient = [['client.pem', 'key.pem']]": "",
		"skip_verify = true\nclient = ['both.pem']\ndial_timeout = '1m'": "to trust the authority of " + storage,
		`ca = "ca.der"`:         "DIR/ca.der holds no certificate in PEM",
		`ca = "absent.pem"`:     "DIR/absent.pem",
		`client = "client.pem"`: "unencrypted key",
		// Docker's layout.
		"": "",
	} {
		s := newStore(t)
		for name, content := range map[string][]byte{
			"ca.pem": ca, "ca.der": der.Bytes, "client.pem": certificate, "key.pem": key, "both.pem": slices.Concat(certificate, key),
			"windows.pem": append([]byte("\ufeff"), strings.ReplaceAll(string(ca), "\n", "\r\n")...), "ca.crt": ca, "node.cert": certificate, "node.key": key,
		} {
			configure(t, s, host+"/"+name, "%s", content)
		}
		expand := strings.NewReplacer("DIR", filepath.Join(string(s.Hosts), host)).Replace
		configure(t, s, host+"/hosts.toml", "%s", expand(settings))
		if _, err := s.Pull(t.Context(), host+"/app:1", nil); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), expand(want)) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestAMistakeInHostsTOMLStopsThePull(t *testing.T) {
	reg := newRegistry(t, func(http.ResponseWriter, *http.Request) bool { t.Error("the registry was asked"); return false })
	for text, want := range map[string]string{
		"\n[host.https://mirror]":                      "line 2 is not valid TOML",
		"[header]\nauthorization = hunter2":            "line 2 is not valid TOML",
		"server = “https://mirror”":                    "straight quotes",
		`[hosts."https://mirror"]`:                     `no setting "hosts"`,
		`[host.mirror.lan]`:                            "with the quotes",
		`host = "mirror"`:                              "with the quotes",
		`[host.""]`:                                    "with the quotes",
		"[host.mirror]\nskipverify = true":             `no setting "skipverify"`,
		"[host.mirror]\nserver = 'https://a'":          "top of the file",
		`skip_verify = "true"`:                         "as skip_verify = true",
		`capabilities = "pull"`:                        `as capabilities = [`,
		`capabilities = ["pull, resolve"]`:             "no capability",
		`capabilities = ["pull"]`:                      "lets no host",
		`client = [["a", "b", "c"]]`:                   "client = [[",
		`dial_timeout = "5"`:                           `"5s"`,
		`header = {"a b" = "hunter2"}`:                 "a header has",
		`[host."https://me:hunter2@mirror"]`:           "holds a login",
		`server = "ftp://mirror"`:                      "not valid",
		`server = "https://me:hunter2@mirror:port/v2"`: "not valid",
	} {
		s := newStore(t)
		path := configure(t, s, "_default/hosts.toml", "%s", text)
		_, err := s.Pull(t.Context(), reg.host+"/app:1", nil)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q, the path and no password", text, err, want)
		}
	}
	for name, want := range map[string]string{"_default/hosts.toml.txt": "rename it", "_default": "must be a directory"} {
		s := newStore(t)
		configure(t, s, name, "")
		_, err := s.Pull(t.Context(), reg.host+"/app:1", nil)
		wantError(t, err, want)
	}
}

func TestHostsTOMLIsReadAsEditorsSaveIt(t *testing.T) {
	const text = "Server = 'registry-1.docker.io' # café\n\n[host.'z.lan:5000/']\n\tcapabilities = ['Pull',]\n[host.\"http://a.lan/base\".header]\nx = 'y'\n"
	for _, saved := range []string{
		text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "é", "\xe9", 1),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
	} {
		s := newStore(t)
		configure(t, s, "docker.io/hosts.toml", "%s", saved)
		endpoints, err := s.Hosts.endpoints("docker.io")
		var got []string
		for _, e := range endpoints {
			got = append(got, fmt.Sprint(e, e.path, " ", e.resolves, e.isMirror(), e.header))
		}
		if want := []string{"https://z.lan:5000/v2 false true map[]", "http://a.lan/base/v2 true true map[X:[y]]", "https://registry-1.docker.io/v2 true false map[]"}; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestAnEditIsNoticedOnlyForItsRegistry(t *testing.T) {
	s := newStore(t)
	configure(t, s, "docker.io/hosts.toml", "")
	if edited, other := s.Hosts.ChangedAt("app:1"), s.Hosts.ChangedAt("registry.invalid/app:1"); time.Since(edited) > time.Minute || !other.IsZero() {
		t.Errorf("got %s and %s", edited, other)
	}
}
