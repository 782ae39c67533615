package image

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podstead/podstead/test/framework/images"
)

func asksForManifest(r *http.Request, method string) bool {
	return r.Method == method && strings.Contains(r.URL.Path, "/manifests/")
}

func TestAnUnchangedImageCostsNoGET(t *testing.T) {
	var gets atomic.Int32
	var revoked atomic.Bool
	reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if revoked.Load() {
			r.Header.Del("Authorization")
		}
		if asksForManifest(r, http.MethodGet) {
			gets.Add(1)
		}
		return lockedOut(w, r)
	})
	s, right := newStore(t), pullSecret("mine", reg.host, "right")
	pull := func(what, ref, wantCmd string, wantGets int32) Image {
		t.Helper()
		img := must(s.Pull(t.Context(), ref, right))
		if got := gets.Swap(0); got != wantGets || img.Config.Cmd[0] != wantCmd || must(s.Get(ref, right)).ID != img.ID {
			t.Errorf("%s: image %v after %d GETs, want %s after %d", what, img.Config.Cmd, got, wantCmd, wantGets)
		}
		return img
	}
	ref := reg.push(t, "app:latest", imageOf(t, "a"))
	first := pull("new", ref, "a", 1)
	pull("unchanged", ref, "a", 0)
	pull("by digest", first.RepoDigest, "a", 0)
	pull("moved", reg.push(t, "app:latest", imageOf(t, "b")), "b", 1)
	pull("moved back", reg.push(t, "app:latest", imageOf(t, "a")), "a", 0)
	check(t, os.RemoveAll(first.Layers[0]))
	pull("without its layer", ref, "a", 1)

	revoked.Store(true)
	_, err := s.Pull(t.Context(), ref, right)
	wantError(t, err, "401")
}

func TestARegistryNeedNotAnswerHEAD(t *testing.T) {
	// The 200 has no digest.
	for _, status := range []int{http.StatusMethodNotAllowed, http.StatusNotFound, http.StatusOK} {
		reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodHead {
				w.WriteHeader(status)
			}
			return r.Method == http.MethodHead
		})
		s, ref := newStore(t), reg.push(t, "app:1", imageOf(t, "a"))
		for range 2 {
			_, err := s.Pull(t.Context(), ref, nil)
			check(t, err)
		}
	}
}

func TestAShortRetryAfterIsWaitedOut(t *testing.T) {
	var refusedAt atomic.Pointer[time.Time]
	layer := fileLayer(t, "a")
	reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !asksFor(r, layer) {
			return false
		}
		if refusedAt.CompareAndSwap(nil, new(time.Now())) {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		}
		if waited := time.Since(*refusedAt.Load()); waited < 2*time.Second {
			t.Errorf("asked again after %s", waited)
		}
		return false
	})
	_, err := newStore(t).Pull(t.Context(), reg.push(t, "app:1", images.New(t, v1.Config{}, layer)), nil)
	check(t, err)
}

func TestALongRetryAfterHoldsBackLaterPulls(t *testing.T) {
	var requests atomic.Int32
	reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		requests.Add(1)
		if _, _, ok := r.BasicAuth(); ok || !strings.Contains(r.URL.Path, "/manifests/") {
			return lockedOut(w, r)
		}
		w.Header().Set("Retry-After", map[bool]string{false: "600", true: "25"}[strings.Contains(r.URL.Path, "brief")])
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	s, ref := newStore(t), reg.push(t, "app:1", imageOf(t, "a"))
	for _, want := range []int32{2, 0} { // The first pull asks for /v2/ and for the manifest.
		_, err := s.Pull(t.Context(), ref, nil)
		if got := requests.Swap(0); got != want {
			t.Errorf("%d requests, want %d", got, want)
		}
		wantError(t, err, "429 Too Many Requests, and asked for no request before")
	}
	// A login has a quota of its own.
	must(s.Pull(t.Context(), ref, pullSecret("mine", reg.host, "right")))

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	began := time.Now()
	if _, err := s.Pull(ctx, reg.host+"/brief:1", nil); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > 20*time.Second {
		t.Errorf("a pull that was cancelled as it waited gave %v after %s", err, time.Since(began))
	}
}

// privateStorage serves HTTPS at a private address of the test's own host, and has s trust it.
func privateStorage(t *testing.T, s *Store, handler http.HandlerFunc) *httptest.Server {
	const address = "10.77.0.1"
	check(t, exec.Command("ip", "address", "replace", address+"/32", "dev", "lo").Run())
	server := httptest.NewUnstartedServer(handler)
	check(t, server.Listener.Close())
	server.Listener = must(net.Listen("tcp", address+":0"))
	server.StartTLS()
	t.Cleanup(server.Close)
	trusting := server.Client().Transport.(*http.Transport)
	trusting.TLSClientConfig.ServerName = server.Certificate().DNSNames[0]
	s.transport.next = trusting
	return server
}

func TestARedirectToPrivateStorageIsFollowed(t *testing.T) {
	s, layer := newStore(t), fileLayer(t, "a")
	storage := privateStorage(t, s, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the storage was sent the registry's login")
		}
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/blob", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "/blob":
			_, _ = io.Copy(w, must(layer.Compressed()))
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	})
	var target atomic.Value
	reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if lockedOut(w, r) {
			return true
		}
		if asksFor(r, layer) {
			http.Redirect(w, r, target.Load().(string)+"?signature=hunter2", http.StatusTemporaryRedirect)
		}
		return asksFor(r, layer)
	})
	ref, right := reg.push(t, "app:1", images.New(t, v1.Config{}, layer)), pullSecret("mine", reg.host, "right")
	for to, want := range map[string]string{
		storage.URL + "/expired":                         "403",
		storage.URL + "/loop":                            "redirects",
		"/v2/app/blobs/" + must(layer.Digest()).String(): "redirects",
		"http://" + storage.Listener.Addr().String():     "over HTTPS",
	} {
		target.Store(to)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		_, err := s.Pull(ctx, ref, right)
		cancel()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no signature", to, err, want)
		}
	}
	target.Store(storage.URL + "/moved")
	img, err := s.Pull(t.Context(), ref, right)
	check(t, err)
	if files := filesOf(t, img); files["a"] != "a" {
		t.Errorf("got %v", files)
	}
}

func TestARegistryElsewhereCannotRedirectToLoopback(t *testing.T) {
	local := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer local.Close()
	for _, to := range []string{local.URL, strings.Replace(local.URL, "127.0.0.1", "localhost", 1)} {
		s := newStore(t)
		reg := privateStorage(t, s, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v2/" {
				http.Redirect(w, r, to, http.StatusFound)
			}
		})
		_, err := s.Pull(t.Context(), reg.Listener.Addr().String()+"/app:1", nil)
		wantError(t, err, "loopback")
	}
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	now := time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	date := func(d time.Duration) string { return now.Add(d).Format(http.TimeFormat) }
	for _, c := range []struct {
		status      int
		value, sent string
		want        time.Duration
	}{
		{429, "90", "", 90 * time.Second},
		{503, date(time.Minute), "", time.Minute},
		{429, date(-time.Minute), date(-3 * time.Minute), 2 * time.Minute},
		{429, date(-time.Minute), "", 0},
		{429, "99999999999999999999", "", maxHold},
		{429, "-1", "", 0},
		{429, "", "", 0},
		{200, "90", "", 0},
	} {
		resp := &http.Response{StatusCode: c.status, Header: http.Header{"Retry-After": {c.value}, "Date": {c.sent}}}
		if got := retryAfter(resp, now); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
