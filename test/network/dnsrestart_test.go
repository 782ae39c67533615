//go:build linux

package network

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

const onlyDNS = `
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: only-dns}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{namespaceSelector: {}, podSelector: {matchLabels: {k8s-app: kube-dns}}}]
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
`

// queries asks for each name over both protocols again and again, and never tries twice.
type queries struct {
	answered []*atomic.Int64
	stop     func()
}

func startQueries(t *testing.T, from place, addresses map[string]string) *queries {
	ctx, cancel := context.WithCancel(t.Context())
	var askers sync.WaitGroup
	q := &queries{stop: func() { cancel(); askers.Wait() }}
	t.Cleanup(q.stop)
	for name, want := range addresses {
		for _, protocol := range protocols {
			answered := new(atomic.Int64)
			q.answered = append(q.answered, answered)
			askers.Go(func() {
				for tick := time.Tick(20 * time.Millisecond); ctx.Err() == nil; <-tick {
					reply, err := from.query(protocol, dnsAddress, name, dns.TypeA)
					if err != nil || len(reply.Answer) != 1 || !strings.HasSuffix(reply.Answer[0].String(), "\t"+want) {
						t.Errorf("%s over %s got the error %v and the reply %v", name, protocol, err, reply)
						cancel()
					}
					answered.Add(1)
				}
			})
		}
	}
	return q
}

// awaitMore returns once each question has had a few more answers.
func (q *queries) awaitMore(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	var before []int64
	for _, answered := range q.answered {
		before = append(before, answered.Load())
	}
	c.Eventually(t, "more answers", func(context.Context) error {
		for i, answered := range q.answered {
			if more := answered.Load() - before[i]; more < 3 && !t.Failed() {
				return fmt.Errorf("a question has had %d", more)
			}
		}
		return nil
	})
	if t.Failed() {
		t.FailNow()
	}
}

func dnsServers(t *testing.T) (servers []procfs.Proc) {
	t.Helper()
	processes, err := procfs.AllProcs()
	check(t, err)
	for _, process := range processes {
		if command, _ := process.CmdLine(); len(command) > 0 && command[0] == "podstead-dns" {
			servers = append(servers, process)
		}
	}
	return servers
}

// awaitOnlyServer waits until there is just one DNS server, and it is not the one that it replaces.
func awaitOnlyServer(t *testing.T, c *cluster.Cluster, replaced procfs.Proc) (server procfs.Proc) {
	t.Helper()
	c.Eventually(t, "one new DNS server", func(context.Context) error {
		servers := dnsServers(t)
		if len(servers) != 1 || servers[0].PID == replaced.PID {
			return fmt.Errorf("there are %v", servers)
		}
		server = servers[0]
		return nil
	})
	return server
}

func expectSmallAndHarmless(t *testing.T, server procfs.Proc) {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID))
	check(t, err)
	for _, want := range []string{"Name:\tpodstead-dns\n", "Uid:\t65533\t65533\t65533\t65533\n", "Gid:\t65533\t65533\t65533\t65533\n", "CapPrm:\t0000000000000000\n"} {
		if !strings.Contains(string(status), want) {
			t.Errorf("the DNS server's status lacks %q:\n%s", want, status)
		}
	}
	files, err := server.FileDescriptorTargets()
	check(t, err)
	for _, file := range files {
		// Go's runtime reads its CPU limit.
		if filepath.IsAbs(file) && file != os.DevNull && !strings.HasPrefix(file, "/sys/fs/cgroup/") {
			t.Errorf("the DNS server holds %s", file)
		}
	}
	// The rest of its memory is the program's file, which it shares with up.
	memory, err := server.ProcSMapsRollup()
	check(t, err)
	t.Logf("The DNS server has %d KiB of its own.", memory.Anonymous>>10)
	if memory.Anonymous > 8<<20 {
		t.Error("that is over 8 MiB: does dnsserver import a package that Go initialises late?")
	}
}

func TestNoDNSQueryFailsWhateverHappensToUp(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		// The resolver is slow, so that a forwarded query is always under way.
		startSlowResolver(t, isolate.Address, "192.0.2.1", 100*time.Millisecond)
		shell(t, isolate.Need(t, "iptables-nft-restore")+" <testdata/ufw.rules")
		dir := t.TempDir()
		program := filepath.Join(dir, "podstead")
		install := func() { s.Run(t, "install", "-m", "700", cluster.Binary(t), program) }
		install()
		// Like flock, the wrapper leaves up a descriptor that it knows nothing of.
		s.Program = filepath.Join(dir, "wrapper")
		check(t, os.WriteFile(s.Program, fmt.Appendf(nil, "#!/bin/sh\nexec %s \"$@\" 9<\"$0\"\n", program), 0o700))

		s.Up(t)
		resolved, err := host.query("udp", dnsAddress, apiName, dns.TypeA)
		if err != nil || len(resolved.Answer) != 1 {
			t.Fatalf("up is ready, and DNS gave the error %v and the reply %v", err, resolved)
		}
		ns := s.Namespace(t)
		suffix := "." + ns.Name + ".svc.cluster.local."
		ns.Apply(onlyDNS)
		ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {clusterIP: None, selector: {app: pod}}}`)
		ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: db.test}}`)
		pod := startPod(t, ns, "pod", "hostname: db-0, subdomain: peers,", "")
		resolve(t, s.Cluster, pod, dnsAddress, "db-0.peers"+suffix, dns.TypeA, "NOERROR "+pod.ip)
		first := awaitOnlyServer(t, s.Cluster, procfs.Proc{})
		q := startQueries(t, pod, map[string]string{apiName: "10.96.0.1", "db-0.peers" + suffix: pod.ip, "db.test.": "192.0.2.1"})
		q.awaitMore(t, s.Cluster)

		t.Log("Up is stopped, and comes back with a resolv.conf that only root can read.")
		s.Process.Signal(t, syscall.SIGTERM)
		q.awaitMore(t, s.Cluster)
		resolvConf := filepath.Join(dir, "resolv.conf")
		check(t, os.WriteFile(resolvConf, []byte("nameserver "+isolate.Address), 0o600))
		s.Up(t, "--resolv-conf", resolvConf)
		ns.Delete("alias", &corev1.Service{})
		resolve(t, s.Cluster, pod, dnsAddress, "alias"+suffix, dns.TypeCNAME, "NXDOMAIN")
		q.awaitMore(t, s.Cluster)

		t.Log("Up is killed, and its next start is refused.")
		s.Kill(t)
		refused(t, s, s.DataDir, "--pod-cidr 10.50.0.0/24", "pods still run in 10.244.0.", "podstead down")
		q.awaitMore(t, s.Cluster)
		if server := awaitOnlyServer(t, s.Cluster, procfs.Proc{}); server.PID != first.PID {
			t.Errorf("the server was process %d, and is %d", first.PID, server.PID)
		}
		expectSmallAndHarmless(t, first)

		t.Log("An upgrade replaces the server, even if up then fails.")
		install()
		taken, err := net.Listen("tcp", ":10250")
		check(t, err)
		s.Launch(t)
		s.Process.MayEnd()
		s.Eventually(t, "up to fail", func(context.Context) error {
			if _, ended := s.Process.Ended(); !ended || !strings.Contains(s.Process.Log(), "--node-port") {
				return fmt.Errorf("it has printed %q", s.Process.Log())
			}
			return nil
		})
		check(t, taken.Close())
		second := awaitOnlyServer(t, s.Cluster, first)
		if running, err := second.Executable(); running != program {
			t.Errorf("the server runs %q (%v), want %s", running, err, program)
		}
		q.awaitMore(t, s.Cluster)
		s.Up(t)

		t.Log("Up replaces a server that is stopped, and one that is killed, which loses only the queries that it has read.")
		check(t, syscall.Kill(second.PID, syscall.SIGTERM))
		third := awaitOnlyServer(t, s.Cluster, second)
		q.awaitMore(t, s.Cluster)
		q.stop()
		check(t, syscall.Kill(third.PID, syscall.SIGKILL))
		resolve(t, s.Cluster, pod, dnsAddress, "db-0.peers"+suffix, dns.TypeA, "NOERROR "+pod.ip)
		fourth := awaitOnlyServer(t, s.Cluster, third)

		t.Log("The terminal hangs up. With no pods, the next start can have another range and domain.")
		ns.Delete("pod", &corev1.Pod{})
		s.Process.Signal(t, syscall.SIGHUP)
		resolve(t, s.Cluster, host, dnsAddress, apiName, dns.TypeA, "NOERROR 10.96.0.1")
		s.Up(t, "--pod-cidr=10.50.0.0/24", "--cluster-domain=home.arpa")
		resolve(t, s.Cluster, startPod(t, ns, "later", "", ""), dnsAddress, "kubernetes.default.svc.home.arpa.", dns.TypeA, "NOERROR 10.96.0.1")
		last := awaitOnlyServer(t, s.Cluster, fourth)

		t.Log("Down ends the server, even one that hangs.")
		s.Stop(t)
		check(t, syscall.Kill(last.PID, syscall.SIGSTOP))
		s.Down(t)
		if servers, left := dnsServers(t), shell(t, "ss -Hlnut 'sport = :153'; find /run -name 'podstead*'"); len(servers) > 0 || left != "" {
			t.Errorf("down left the processes %v, and:\n%s", servers, left)
		}
	})
}
