package databases

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/images"
)

func TestEtcd(t *testing.T) { run(t, installEtcd(t), scenario{"claims kept", claimsKept}) }

func BenchmarkEtcd(b *testing.B) { measure(b, installEtcd(b)) }

func installEtcd(t testing.TB) *fixture { return install(t, "etcd", images.Etcd, &etcd{}) }

// claimsKept brings back members on data that etcd would refuse.
func claimsKept(f *fixture) {
	f.patch(`{"volumeRetention": {"whenScaled": "Retain"}}`)
	f.moveLeader("etcd-0")
	f.scaleTo("3 to 1", 1, 0)
	f.underWrites("1 to 3", 0, func() {
		f.patch(`{"replicas": 3}`)
		f.awaitStalled(v1alpha1.ReasonNeedsRebuild)
		f.AwaitPods("etcd-0")
		f.patch(`{"rebuilds": [{"at": %q, "instance": "etcd-1"}, {"at": %[1]q, "instance": "etcd-2"}]}`, nextSecond())
	})
}

type etcd struct{ tls *tls.Config }

func (*etcd) prepare(f *fixture) {
	f.merge(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.Name}}, `{"metadata": {"labels": {"etcd-access": "true"}}}`)
}

// initialize borrows a member's certificate, which is as good as a client's.
func (e *etcd) initialize(f *fixture) {
	file := func(name string) []byte { return []byte(f.Exec(f.instance(0), "main", "cat", "/tls/"+name)) }
	certificate, err := tls.X509KeyPair(file("tls.crt"), file("tls.key"))
	check(f.t, err)
	e.tls = &tls.Config{ServerName: f.service() + "." + f.Name + ".svc", Certificates: []tls.Certificate{certificate}, RootCAs: x509.NewCertPool()}
	e.tls.RootCAs.AppendCertsFromPEM(file("ca.crt"))
}

func (e *etcd) dial(_ context.Context, ip string) (session, error) {
	conn, err := grpc.NewClient(net.JoinHostPort(ip, "2379"), grpc.WithTransportCredentials(credentials.NewTLS(e.tls)))
	return etcdSession{conn}, err
}

func (*etcd) term(f *fixture, leader string) int {
	term, err := strconv.Atoi(f.Exec(leader, "main", "sh", "-c", "etcdctl endpoint status | cut -d, -f7 | tr -d ' '"))
	check(f.t, err)
	return term
}

func (*etcd) members(ctx context.Context, f *fixture, leader string) (names []string, err error) {
	list, err := f.TryExec(ctx, leader, "main", "etcdctl", "member", "list")
	for line := range strings.Lines(list) {
		if fields := strings.Split(strings.TrimSpace(line), ", "); len(fields) == 6 && fields[5] == "false" {
			names = append(names, fields[2])
		} else {
			return nil, fmt.Errorf("this one has no vote: %s", line)
		}
	}
	return names, err
}

// watchMembers requires, until it is stopped, that every voter answers and that there is at most one learner.
func (e *etcd) watchMembers(f *fixture) (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	var running sync.WaitGroup
	var sizes []int
	// voters is nil if the leader cannot be asked.
	voters := func() (names []string) {
		open, err := e.dial(ctx, f.serviceIP)
		if err != nil {
			return nil
		}
		defer open.close()
		list, _ := pb.NewClusterClient(open.(etcdSession).conn).MemberList(ctx, &pb.MemberListRequest{})
		for _, member := range list.GetMembers() {
			if !member.IsLearner {
				names = append(names, member.Name)
			}
		}
		if len(list.GetMembers()) > len(names)+1 {
			f.t.Errorf("etcd has several learners: %v", list.Members)
		}
		return names
	}
	running.Go(func() {
		for tick := time.Tick(200 * time.Millisecond); ctx.Err() == nil; <-tick {
			names := voters()
			for _, name := range names {
				var pod corev1.Pod
				if err := f.Get(ctx, name, &pod); (apierrors.IsNotFound(err) || pod.DeletionTimestamp != nil) && slices.Contains(voters(), name) {
					f.t.Errorf("%q votes, and has no pod", name)
				}
			}
			if len(names) > 0 {
				sizes = slices.Compact(append(sizes, len(names)))
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
		if f.t.Logf("etcd had %v voters", sizes); len(sizes) < 2 {
			f.t.Error("no change of its members was seen")
		}
	}
}

func (e *etcd) identify(ctx context.Context, ip string) (string, bool, error) {
	open, err := e.dial(ctx, ip)
	if err != nil {
		return "", false, err
	}
	defer open.close()
	status, err := pb.NewMaintenanceClient(open.(etcdSession).conn).Status(ctx, &pb.StatusRequest{})
	id := status.GetHeader().GetMemberId()
	return strconv.FormatUint(id, 16), err == nil && status.Leader == id, err
}

// usualRoute is a Service of all ready members, since any passes a write on.
func (*etcd) usualRoute(f *fixture) route { return inTurn(f.plainService(2379, "")) }

// rotate renews the certificates, as etcd has no password. That restarts every member.
func (e *etcd) rotate(f *fixture) {
	f.underWrites("new certificates", 1, func() {
		f.merge(&v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: "etcd"}}, `{"spec": {"autoTls": {"maxLifetime": "24h"}}}`)
		for _, instance := range f.instances() {
			f.Eventually(instance+" to serve a new certificate", func(ctx context.Context) error {
				conn, err := (&tls.Dialer{Config: e.tls}).DialContext(ctx, "tcp", net.JoinHostPort(f.ip(instance), "2379"))
				if err != nil {
					return err
				}
				defer func() { _ = conn.Close() }()
				if expiry := conn.(*tls.Conn).ConnectionState().PeerCertificates[0].NotAfter; time.Until(expiry) > 24*time.Hour {
					return fmt.Errorf("it serves the one that expires at %s", expiry)
				}
				return nil
			})
		}
	})
}

// etcdSession uses gRPC itself, since etcd's client would hide failures by trying again.
type etcdSession struct{ conn *grpc.ClientConn }

func (s etcdSession) write(ctx context.Context, n int) error {
	_, err := pb.NewKVClient(s.conn).Put(ctx, &pb.PutRequest{Key: []byte(strconv.Itoa(n))})
	return err
}

func (s etcdSession) read(ctx context.Context) (numbers []string, err error) {
	all, err := pb.NewKVClient(s.conn).Range(ctx, &pb.RangeRequest{Key: []byte("0"), RangeEnd: []byte(":"), Serializable: true})
	for _, pair := range all.GetKvs() {
		numbers = append(numbers, string(pair.Key))
	}
	return numbers, err
}

func (s etcdSession) close() { _ = s.conn.Close() }
