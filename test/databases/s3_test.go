package databases

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

const (
	// The tests use the server itself. Pods come through a proxy that can fail them.
	s3Server, s3Proxy = "127.0.0.1:9000", isolate.Address + ":9001"
	s3Bucket          = "backups"
	s3User, s3Key     = "tester", "key-of-the-tester"
	resticPassword    = "-restic-password" + awkward
)

// repository is an example's, on a real S3 server.
type repository struct {
	name string
	// stalls, if set, chooses the requests that get no answer.
	stalls atomic.Pointer[func(*http.Request) bool]
}

// startS3 serves a directory until the test ends, and does what the guide asks for.
func (f *fixture) startS3(dir string) {
	check(f.t, os.MkdirAll(filepath.Join(dir, s3Bucket), 0o700))
	server := exec.Command(isolate.Need(f.t, filepath.Join(cluster.SourceDir(f.t), "bin", "s3", "bin", "minio")), "server", "--address", s3Server, dir)
	server.Env = []string{"HOME=" + f.t.TempDir(), "MINIO_ROOT_USER=" + s3User, "MINIO_ROOT_PASSWORD=" + s3Key, "MINIO_BROWSER=off", "MINIO_UPDATE=off"}
	check(f.t, server.Start())
	f.t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	f.Eventually("the S3 server", func(ctx context.Context) error {
		_, err := cluster.Fetch(ctx, "127.0.0.1", 9000, "/minio/health/cluster")
		return err
	})

	r, forward := &repository{name: f.name}, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s3Server})
	forward.ErrorLog = log.New(io.Discard, "", 0)
	proxy := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if stalls := r.stalls.Load(); stalls != nil && (*stalls)(request) {
			<-request.Context().Done()
			return
		}
		forward.ServeHTTP(w, request)
	})}
	listener, err := net.Listen("tcp", s3Proxy)
	check(f.t, err)
	go func() { _ = proxy.Serve(listener) }()
	f.t.Cleanup(func() { _ = proxy.Close() })

	f.repository = r
	f.Apply("%s", f.read("restic.yaml"))
	f.setRepository(s3Proxy, resticPassword)
}

func (f *fixture) setRepository(address, password string) {
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: backups},
		stringData: {REPOSITORY: "s3:http://%s/%s", RESTIC_PASSWORD: %q, AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %s}}`, address, s3Bucket, password, s3User, s3Key)
}

// stall leaves the chosen requests unanswered. await returns once there has been one.
func (f *fixture) stall(chosen func(*http.Request) bool) (await func()) {
	reached := make(chan struct{})
	once := sync.OnceFunc(func() { close(reached) })
	f.repository.stalls.Store(new(func(request *http.Request) bool {
		if !chosen(request) {
			return false
		}
		once()
		return true
	}))
	return func() {
		f.t.Helper()
		select {
		case <-reached:
		case <-time.After(cluster.Timeout):
			f.t.Fatal("the request to stall never came")
		}
	}
}

func (r *repository) answer() { r.stalls.Store(nil) }

func (f *fixture) resticCommand(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(f.t.Context(), isolate.Need(f.t, "restic"), append([]string{"--no-cache"}, args...)...)
	cmd.Env = []string{
		"RESTIC_REPOSITORY=s3:http://" + s3Server + "/" + s3Bucket + "/" + f.repository.name, "RESTIC_PASSWORD=" + resticPassword,
		"AWS_ACCESS_KEY_ID=" + s3User, "AWS_SECRET_ACCESS_KEY=" + s3Key, "TMPDIR=" + os.TempDir(),
	}
	return cmd
}

func (f *fixture) restic(args ...string) string {
	f.t.Helper()
	out, err := cluster.Output(f.resticCommand(append(args, "--no-lock")...))
	check(f.t, err)
	return out
}

// snapshots are the IDs, oldest first.
func (f *fixture) snapshots() (ids []string) {
	f.t.Helper()
	var all []struct{ ID string }
	check(f.t, json.Unmarshal([]byte(f.restic("snapshots", "--json")), &all))
	for _, each := range all {
		ids = append(ids, each.ID)
	}
	return ids
}

func (f *fixture) locks() []string { return strings.Fields(f.restic("list", "locks")) }

// store saves a snapshot as a Job would.
func (f *fixture) store(content []byte, flags ...string) {
	f.t.Helper()
	cmd := f.resticCommand(append([]string{"backup", "--host", f.repository.name, "--stdin", "--stdin-filename", "data"}, flags...)...)
	cmd.Stdin = bytes.NewReader(content)
	_, err := cluster.Output(cmd)
	check(f.t, err)
}

// truncateLatest adds a snapshot that lacks the end of the latest one.
func (f *fixture) truncateLatest() (undo func()) {
	whole, err := f.resticCommand("dump", "--no-lock", "latest", "/data").Output()
	check(f.t, err)
	// A dump that ends with a whole statement is the hardest to tell from a complete one.
	end := bytes.LastIndex(whole, []byte("\n\\.\n"))
	if !bytes.HasPrefix(whole, []byte("--\n")) {
		// etcd takes any file that is 32 bytes longer than a multiple of 512 to end in a hash, and then says something else.
		end = len(whole) * 9 / 10 / 512 * 512
	}
	f.store(whole[:end+4])
	ids := f.snapshots()
	return func() {
		_, err := cluster.Output(f.resticCommand("forget", ids[len(ids)-1]))
		check(f.t, err)
	}
}
