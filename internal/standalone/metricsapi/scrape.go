package metricsapi

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corelisters "k8s.io/client-go/listers/core/v1"
	kubeletclient "k8s.io/kubernetes/pkg/kubelet/client"

	"github.com/podstead/podstead/internal/shared/cpurate"
)

const (
	scrapeTimeout = 5 * time.Second
	// largestScrape is far above what a node with a thousand containers sends.
	largestScrape = 16 << 20
)

// subject names a container. The zero subject is the node itself.
type subject struct {
	pod       types.NamespacedName
	container string
}

// reading is what a node says of a subject.
type reading struct {
	cpu       cpurate.Reading
	memory    int64
	startedAt time.Time
}

// scraper reads /metrics/resource as the API server reads logs, at the address that the Node has now.
// The summary has the same counters, but gives their times only to the second.
type scraper struct {
	connections func() (kubeletclient.ConnectionInfoGetter, error)
}

func newScraper(nodes corelisters.NodeLister, config kubeletclient.KubeletClientConfig) scraper {
	get := func(_ context.Context, name string, _ metav1.GetOptions) (*corev1.Node, error) {
		return nodes.Get(name)
	}
	return scraper{sync.OnceValues(func() (kubeletclient.ConnectionInfoGetter, error) {
		return kubeletclient.NewNodeConnectionInfoGetter(kubeletclient.NodeGetterFunc(get), config)
	})}
}

func (s scraper) scrape(ctx context.Context, node string) (map[subject]reading, error) {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	connections, err := s.connections()
	if err != nil {
		return nil, err
	}
	to, err := connections.GetConnectionInfo(ctx, types.NodeName(node))
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: to.Scheme, Host: net.JoinHostPort(to.Hostname, to.Port), Path: "/metrics/resource"}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	// A Client would follow a redirect, with the API server's certificate.
	response, err := to.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answers %s with %s", address.Path, response.Status)
	}
	return parse(io.LimitReader(response.Body, largestScrape))
}

// parse keeps the subjects that have both CPU and memory.
func parse(text io.Reader) (map[subject]reading, error) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(text)
	if err != nil {
		return nil, err
	}
	series := func(names ...string) map[subject]*dto.Metric {
		bySubject := map[subject]*dto.Metric{}
		for _, name := range names {
			for _, sample := range families[name].GetMetric() {
				bySubject[subjectOf(sample)] = sample
			}
		}
		return bySubject
	}
	seconds := func(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
	memory, starts := series("container_memory_working_set_bytes", "node_memory_working_set_bytes"), series("container_start_time_seconds")
	readings := map[subject]reading{}
	for of, cpu := range series("container_cpu_usage_seconds_total", "node_cpu_usage_seconds_total") {
		if memory[of] != nil {
			readings[of] = reading{
				cpu:       cpurate.Reading{At: time.UnixMilli(cpu.GetTimestampMs()), Used: seconds(cpu.GetCounter().GetValue())},
				memory:    int64(memory[of].GetGauge().GetValue()),
				startedAt: time.Unix(0, 0).Add(seconds(starts[of].GetGauge().GetValue())),
			}
		}
	}
	return readings, nil
}

func subjectOf(sample *dto.Metric) (s subject) {
	for _, label := range sample.GetLabel() {
		switch label.GetName() {
		case "namespace":
			s.pod.Namespace = label.GetValue()
		case "pod":
			s.pod.Name = label.GetValue()
		case "container":
			s.container = label.GetValue()
		}
	}
	return s
}
