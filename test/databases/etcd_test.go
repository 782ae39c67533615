package databases

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/images"
)

func TestEtcd(t *testing.T) { run(t, "etcd", images.Etcd, &etcd{}) }

type etcd struct{ tls *tls.Config }

func (*etcd) prepare(f *fixture) {
	f.merge(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.Name}}, `{"metadata": {"labels": {"etcd-access": "true"}}}`)
}

// initialize borrows a member's certificate, which is as good as a client's.
func (e *etcd) initialize(f *fixture) {
	file := func(name string) []byte { return []byte(f.Exec("etcd-0", "main", "cat", "/tls/"+name)) }
	certificate, err := tls.X509KeyPair(file("tls.crt"), file("tls.key"))
	check(f.t, err)
	e.tls = &tls.Config{ServerName: "etcd-leader." + f.Name + ".svc", Certificates: []tls.Certificate{certificate}, RootCAs: x509.NewCertPool()}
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
