// Package server is the node's HTTPS API, through which the API server reaches a
// pod's logs and streams, and monitoring reads usage. It speaks the kubelet's paths.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	"k8s.io/client-go/kubernetes"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/stats"
)

// Config is what the server needs.
type Config struct {
	NodeName string
	// The files are read again when they change. Without ClientCAFile, only tokens
	// are accepted.
	CertFile, KeyFile, ClientCAFile string
	// Client asks the API server who a caller is and what they may do.
	Client  kubernetes.Interface
	Runtime runtime.Runtime
	// Pod finds one of this node's pods.
	Pod func(namespace, name string) (*corev1.Pod, error)
	// Pods lists them all.
	Pods  func() []*corev1.Pod
	Stats *stats.Summarizer
}

// Server serves the node's API.
type Server struct {
	config     Config
	keyPair    *dynamiccertificates.DynamicCertKeyPairContent
	clientCA   *dynamiccertificates.DynamicFileCAContent
	authFilter authFilter
}

// New reads the certificates.
func New(config Config) (*Server, error) {
	s := &Server{config: config}
	var err error
	if s.keyPair, err = dynamiccertificates.NewDynamicServingContentFromFiles("node", config.CertFile, config.KeyFile); err != nil {
		return nil, fmt.Errorf("reading the node's serving certificate: %w", err)
	}
	if config.ClientCAFile != "" {
		if s.clientCA, err = dynamiccertificates.NewDynamicCAContentFromFile("node-clients", config.ClientCAFile); err != nil {
			return nil, fmt.Errorf("reading the node's client authority: %w", err)
		}
	}
	if s.authFilter, err = newAuthFilter(config, s.clientCA); err != nil {
		return nil, err
	}
	return s, nil
}

// Serve answers on listener until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	go s.keyPair.Run(ctx, 1)
	if s.clientCA != nil {
		go s.clientCA.Run(ctx, 1)
	}
	server := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       90 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		TLSConfig: &tls.Config{
			MinVersion: tls.VersionTLS12,
			// The guard verifies a client's certificate, against the current authority.
			ClientAuth: tls.RequestClientCert,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
				pair, err := tls.X509KeyPair(s.keyPair.CurrentCertKeyContent())
				return &pair, err
			},
		},
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.ServeTLS(listener, "", ""); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving the node's API: %w", err)
	}
	return nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok")) })
	mux.HandleFunc("GET /pods", s.pods)
	mux.HandleFunc("GET /pods/{$}", s.pods)
	mux.HandleFunc("GET /stats/summary", s.summary)
	mux.HandleFunc("POST /stats/summary", s.summary)
	mux.Handle("GET /metrics", exposition(s.nodeMetrics))
	mux.Handle("GET /metrics/resource", exposition(s.resourceMetrics))
	mux.Handle("GET /containerLogs/{namespace}/{pod}/{container}", s.forPod(s.logs))
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		mux.Handle(method+" /exec/{namespace}/{pod}/{container}", s.forPod(s.exec))
		mux.Handle(method+" /attach/{namespace}/{pod}/{container}", s.forPod(s.attach))
		mux.Handle(method+" /portForward/{namespace}/{pod}", s.forPod(s.portForward))
	}
	return s.authFilter.protect(mux)
}

// forPod finds the pod that the path names. An error from handle, which must then have
// written nothing, is the caller's fault.
func (s *Server) forPod(handle func(http.ResponseWriter, *http.Request, *corev1.Pod) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pod, err := s.config.Pod(r.PathValue("namespace"), r.PathValue("pod"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
			return
		}
		if err := handle(w, r, pod); err != nil {
			// The API server quotes this, and http.Error would add a newline.
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, err.Error())
		}
	})
}

// runs returns the recorded runs of a container, oldest first.
func (s *Server) runs(pod *corev1.Pod, name string) ([]runtime.Container, error) {
	if podutil.VisitContainers(&pod.Spec, podutil.AllContainers, func(c *corev1.Container, _ podutil.ContainerType) bool { return c.Name != name }) {
		return nil, fmt.Errorf("container %q not found in pod %q", name, pod.Name)
	}
	sandbox, _ := s.config.Runtime.Sandbox(pod.UID)
	var runs []runtime.Container
	for _, c := range sandbox.Containers {
		if c.Name == name {
			runs = append(runs, c)
		}
	}
	return runs, nil
}
