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
	Samples []float64
	Unit    unit
	// Programs tells whose memory the last sample is.
	Programs []program
}

type unit int

const (
	seconds unit = iota
	mebibytes
)

type results map[stack]findings

// host is a running stack.
type host struct {
	*cluster.Cluster
	b      *testing.B
	stack  stack
	began  time.Time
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
	{"restart", restart},
	{"secret", secretChange},
	{"rollout", probedRollout},
	{"unprobed", unprobedRollout},
	{"create", creation},
}

// restMeasures are taken together by rest, on a stack that does nothing else.
var restMeasures = []string{"cpu", "disk", "rested"}

func measuresOf(name stack, rows []row) []measure {
	return slices.DeleteFunc(slices.Clone(measures), func(m measure) bool {
		return !slices.ContainsFunc(rows, func(r row) bool { return r.measure == m.name && r.needs(name) })
	})
}

func measureHere(b *testing.B, name stack, rows []row) findings {
	h := &host{b: b, stack: name, began: time.Now(), pulled: sets.New[string](), found: findings{}}
	if os.Getenv(restVar) != "" {
		ownDisk(b)
		h.Cluster = start(b, name)
		rest(h)
		return h.found
	}
	h.Cluster = start(b, name)
	for _, m := range measuresOf(name, rows) {
		m.take(h, func(f finding) { h.record(m.name, f) })
	}
	check(b, h.waiting.Wait())
	return h.found
}

func (h *host) record(measure string, f finding) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.found[measure] = f
	fmt.Fprintf(os.Stderr, "%4.0fs %-10s %-8s %.3g\n", time.Since(h.began).Seconds(), h.stack, measure, f.Samples)
	if len(f.Programs) > 0 {
		fmt.Fprintf(os.Stderr, "%26s%s\n", "", f.breakdown())
	}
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
