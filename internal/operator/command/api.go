package command

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	protocols "k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	clientspdy "k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

// pingPeriod keeps a proxy from closing the connection of a program that prints nothing.
const pingPeriod = 5 * time.Second

var errNoStatus = errors.New("the connection to the node broke before the program ended")

// APIExecutor goes through the API server.
type APIExecutor struct {
	Config *rest.Config
	Kube   kubernetes.Interface
}

// Exec implements Executor. It uses SPDY, which the API server passes on to the node. A WebSocket it would
// translate, at twice the cost, and report success if its own connection to the node broke.
func (e APIExecutor) Exec(ctx context.Context, pod metav1.Object, container string, argv []string, stdin io.Reader, stdout io.Writer) error {
	request := e.Kube.CoreV1().RESTClient().Post().Namespace(pod.GetNamespace()).Resource("pods").Name(pod.GetName()).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Container: container, Command: argv, Stdin: stdin != nil, Stdout: true, Stderr: true}, scheme.ParameterCodec)
	upgrader, err := newUpgrader(e.Config)
	if err != nil {
		return err
	}
	transport, err := rest.HTTPWrappersForConfig(e.Config, upgrader)
	if err != nil {
		return err
	}
	stream, err := remotecommand.NewSPDYExecutorForProtocols(transport, clientspdy.NewUpgraderForStreaming(upgrader), http.MethodPost, request.URL(), protocols.StreamProtocolV4Name)
	if err != nil {
		return err
	}
	err = stream.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout, Stderr: io.Discard})
	if err == nil && !upgrader.gotStatus.Load() {
		return errNoStatus
	}
	return err
}

// upgrader notes whether the node has sent the program's status. client-go takes none for exit code 0.
type upgrader struct {
	httpstream.UpgradeRoundTripper
	gotStatus atomic.Bool
}

var tlsSessions = tls.NewLRUClientSessionCache(0)

func newUpgrader(config *rest.Config) (*upgrader, error) {
	secure, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, err
	}
	// Each exec needs a connection of its own. But a resumed session would keep a client certificate that has since been replaced.
	if secure != nil && secure.GetClientCertificate == nil {
		secure.ClientSessionCache = tlsSessions
	}
	transport, err := spdy.NewRoundTripperWithConfig(spdy.RoundTripperConfig{TLS: secure, Proxier: config.Proxy, PingPeriod: pingPeriod})
	return &upgrader{UpgradeRoundTripper: transport}, err
}

func (u *upgrader) NewConnection(response *http.Response) (httpstream.Connection, error) {
	opened, err := u.UpgradeRoundTripper.NewConnection(response)
	return connection{opened, &u.gotStatus}, err
}

type connection struct {
	httpstream.Connection
	gotStatus *atomic.Bool
}

func (c connection) CreateStream(headers http.Header) (httpstream.Stream, error) {
	created, err := c.Connection.CreateStream(headers)
	if err != nil || headers.Get(corev1.StreamType) != corev1.StreamTypeError {
		return created, err
	}
	return statusStream{created, c.gotStatus}, nil
}

type statusStream struct {
	httpstream.Stream
	got *atomic.Bool
}

func (s statusStream) Read(into []byte) (int, error) {
	n, err := s.Stream.Read(into)
	if n > 0 {
		s.got.Store(true)
	}
	return n, err
}
