package scale

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/vishvananda/netlink"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/cert"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"
	"k8s.io/klog/v2"
	utilexec "k8s.io/utils/exec"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/isolate"
)

const (
	probePort   = 8008
	kubeletPort = 10250
	// Each question is both a path and a program.
	askLeader   = "/leader"
	askCaughtUp = "/caught-up"
)

// route is how a probe reaches an instance.
type route string

const (
	byHTTP route = "httpGet"
	byExec route = "exec"
)

// instances answers probes for the pods of one namespace. Every follower is caught up.
type instances struct {
	leaders   sets.Set[string]
	byAddress map[string]string

	mu       sync.Mutex
	answered map[route]map[string]int
}

// playInstances serves HTTP at the address of each pod that the namespace has now, and exec as their node.
func (f *fixture) playInstances(namespace string, leaders sets.Set[string]) *instances {
	in := &instances{leaders: leaders, byAddress: map[string]string{}}
	in.takeCounts()
	var pods corev1.PodList
	f.check(f.Client.List(f.b.Context(), &pods, client.InNamespace(namespace)))
	for _, pod := range pods.Items {
		in.byAddress[net.JoinHostPort(pod.Status.PodIP, fmt.Sprint(probePort))] = pod.Name
	}

	// On the loopback device, every address of a network is local.
	loopback, err := netlink.LinkByName("lo")
	f.check(err)
	f.check(netlink.AddrAdd(loopback, &netlink.Addr{IPNet: podNetwork}))
	listener, err := net.Listen("tcp", fmt.Sprint(":", probePort))
	f.check(err)
	f.serve(listener, http.HandlerFunc(in.serveGet))

	// The streaming server logs an error at the end of every WebSocket.
	klog.SetLogger(logr.Discard())
	kubelet := http.NewServeMux()
	kubelet.HandleFunc("/exec/"+namespace+"/{pod}/{container}", in.serveExec)
	f.serve(f.listenAsKubelet(), kubelet)
	return in
}

func (f *fixture) serve(listener net.Listener, handler http.Handler) {
	// Closing would log each handshake that it cuts short.
	server, ended := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}, make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	f.b.Cleanup(func() {
		f.check(server.Close())
		if err := <-ended; !errors.Is(err, http.ErrServerClosed) {
			f.b.Error(err)
		}
	})
}

// listenAsKubelet registers the node, from which the API server learns where to send an exec.
func (f *fixture) listenAsKubelet() net.Listener {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}, Status: corev1.NodeStatus{
		Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: isolate.Address}},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: kubeletPort}},
		Conditions:      []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
	}}
	f.check(f.Client.Create(f.b.Context(), node))
	// No controller lifts the taint that a node is born with.
	f.edit(node, "", nodeName, `{"spec": {"taints": null}}`)

	// Each exec is a handshake, and an RSA signature would take CPU from what is measured.
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	f.check(err)
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: nodeName}, key)
	f.check(err)
	listener, err := tls.Listen("tcp", net.JoinHostPort(isolate.Address, fmt.Sprint(kubeletPort)),
		&tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate.Raw}, PrivateKey: key}}})
	f.check(err)
	return listener
}

func (in *instances) serveGet(w http.ResponseWriter, r *http.Request) {
	if !in.answer(byHTTP, in.byAddress[r.Host], r.URL.Path) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

func (in *instances) serveExec(w http.ResponseWriter, r *http.Request) {
	options, err := remotecommand.NewOptions(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	remotecommand.ServeExec(w, r, in, r.PathValue("pod"), "", r.PathValue("container"), r.URL.Query()[corev1.ExecCommandParam], options,
		time.Minute, remotecommand.DefaultStreamCreationTimeout, remotecommand.SupportedStreamingProtocols)
}

func (in *instances) ExecInContainer(_ context.Context, pod, _, _ string, argv []string, _ io.Reader, _, _ io.WriteCloser, _ bool, _ <-chan remotecommand.TerminalSize, _ time.Duration) error {
	if !in.answer(byExec, pod, argv[0]) {
		return utilexec.CodeExitError{Err: errors.New("no"), Code: 1}
	}
	return nil
}

func (in *instances) answer(via route, pod, question string) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.answered[via][pod]++
	return question == askCaughtUp || question == askLeader && in.leaders.Has(pod)
}

// takeCounts returns how many probes each pod has answered since the last call.
func (in *instances) takeCounts() map[route]map[string]int {
	in.mu.Lock()
	defer in.mu.Unlock()
	counts := in.answered
	in.answered = map[route]map[string]int{byHTTP: {}, byExec: {}}
	return counts
}
