package bench

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/cluster"
)

// stack is a set of programs that is measured in a private host of its own.
type stack string

const (
	// standalone is `podstead up`.
	standalone stack = "standalone"
	// nodeAlone is podstead-node under `podstead up --no-node`, where its memory can be told from the rest.
	nodeAlone stack = "node"
	// operator is stock Kubernetes with podstead-operator.
	operator stack = "operator"
	stock    stack = "stock"
)

var stacks = []stack{standalone, nodeAlone, operator, stock}

func (s stack) cluster() string {
	if s == stock || s == operator {
		return "stock"
	}
	return "standalone"
}

// findings are one stack's, by measure.
type findings map[string]finding

type finding struct {
	// Samples are in seconds or MiB.
	Samples []float64
	// Programs tells whose memory the last sample is.
	Programs []program
}

type results map[stack]findings

// host is a running stack.
type host struct {
	*cluster.Cluster
	b      *testing.B
	stack  stack
	pulled sets.Set[string]
	// waiting holds the measures that do nothing but wait, and so go on beside the next.
	waiting errgroup.Group

	mu    sync.Mutex
	found findings
}

type measure struct {
	name string
	take func(h *host, record func(finding))
}

// measures are in the order in which they are taken: memory before anything has swollen it, and last
// the one that leaves thousands of pods behind.
var measures = []measure{
	{"idle", idleMemory},
	{"node", nodeMemory},
	{"start", podStart},
	{"probe", probedPodStart},
	{"burst", burst},
	{"secret", secretChange},
	{"rollout", probedRollout},
	{"unprobed", unprobedRollout},
	{"create", creation},
}

func measuresOf(name stack, rows []row) []measure {
	return slices.DeleteFunc(slices.Clone(measures), func(m measure) bool {
		return !slices.ContainsFunc(rows, func(r row) bool { return r.measure == m.name && (name == r.ours || name == stock) })
	})
}

func measureHere(b *testing.B, name stack, rows []row) findings {
	began := time.Now()
	h := &host{Cluster: start(b, name), b: b, stack: name, pulled: sets.New[string](), found: findings{}}
	for _, m := range measuresOf(name, rows) {
		m.take(h, func(f finding) {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.found[m.name] = f
			fmt.Fprintf(os.Stderr, "%4.0fs %-10s %-8s %.3g\n", time.Since(began).Seconds(), name, m.name, f.Samples)
			if len(f.Programs) > 0 {
				fmt.Fprintf(os.Stderr, "%26s%s\n", "", f.breakdown())
			}
		})
	}
	check(b, h.waiting.Wait())
	return h.found
}

func start(b *testing.B, name stack) *cluster.Cluster {
	if name == stock || name == operator {
		c := cluster.StartStock(b)
		if name == operator {
			c.StartOperator(b)
		}
		return c
	}
	s := cluster.NewStandalone(b)
	if name == nodeAlone {
		s.Up(b, "--no-node")
		startNode(b, s)
	} else {
		s.Up(b)
	}
	return s.Cluster
}

func startNode(b *testing.B, s *cluster.Standalone) {
	certificate := s.Issue(b, pki.Request{
		CommonName: "system:node:" + cluster.NodeName, Organizations: []string{"system:nodes"}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	config, err := clientcmd.LoadFromFile(s.Kubeconfig)
	check(b, err)
	for _, user := range config.AuthInfos {
		user.ClientCertificateData, user.ClientKeyData, user.ClientCertificate, user.ClientKey = nil, nil, certificate, certificate
	}
	// The node outlives the benchmark, so its files go with the host rather than with b.TempDir.
	dir, err := os.MkdirTemp("", "n")
	check(b, err)
	kubeconfig := filepath.Join(dir, "kubeconfig")
	check(b, clientcmd.WriteToFile(*config, kubeconfig))
	node := s.Start(b, s.Command(context.Background(), nodeProgram.Path(b),
		"--kubeconfig", kubeconfig, "--client-ca-file", filepath.Join(s.DataDir, "pki", "ca.crt"), "--data-dir", filepath.Join(dir, "data")))
	s.Eventually(b, "the node", func(context.Context) error {
		if !strings.Contains(node.Log(), "is ready") {
			return errors.New(node.Log())
		}
		return nil
	})
}
