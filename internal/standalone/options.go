package standalone

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/verbosity"
	"github.com/podstead/podstead/internal/standalone/credentials"
)

// Options are the flags of `podstead up`, but for the data directory.
type Options struct {
	Files      []string
	NoNode     bool
	APIAddress netip.Addr
	APIPort    uint16
	APINames   []string
	// ServiceCIDR is, like Node.PodCIDR, the zero value until the user or the start gives one.
	ServiceCIDR netip.Prefix
	// MetricsAddress is empty for no metrics.
	MetricsAddress string
	Verbosity      int
	Node           node.Options

	CertificateLifetime, CompactionInterval time.Duration

	// forwardTo is the resolv.conf that cluster DNS takes its resolvers from.
	forwardTo string
	// followsHost is set if the node's address is the host's choice, and not the user's.
	followsHost bool
}

// NewOptions returns the defaults.
func NewOptions() *Options {
	o := &Options{APIPort: 6443, Node: node.NewOptions(), CertificateLifetime: credentials.MaxLeafLifetime, CompactionInterval: 5 * time.Minute}
	o.Node.PodCIDR = netip.Prefix{}
	return o
}

// AddFlags binds the options to flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&o.Files, "filename", "f", o.Files, "a `file` or directory to apply once ready; may be repeated")
	flags.BoolVar(&o.NoNode, "no-node", o.NoNode, "run the control plane and operator alone, which needs no root")
	flags.TextVar(&o.APIAddress, "api-address", o.APIAddress, "the `address` that the API listens on (default all, or 127.0.0.1 with --no-node)")
	flags.Uint16Var(&o.APIPort, "api-port", o.APIPort, "the `port` that the API listens on; 0 picks a free one")
	flags.StringSliceVar(&o.APINames, "api-names", o.APINames, "further `names` and addresses for the API's certificate")
	flags.TextVar(&o.ServiceCIDR, "service-cidr", o.ServiceCIDR,
		fmt.Sprintf("the `range` of Service addresses, fixed by the first start (default %s, or another if that is in use)", defaultServiceCIDR))
	flags.DurationVar(&o.CertificateLifetime, "certificate-lifetime", o.CertificateLifetime, "how long certificates last, the kubeconfig's among them")
	flags.DurationVar(&o.CompactionInterval, "etcd-compaction-interval", o.CompactionInterval, "how often the history of API objects is dropped")
	flags.StringVar(&o.MetricsAddress, "metrics-address", o.MetricsAddress, "the `host:port` for the operator's Prometheus metrics, over plain HTTP (default none)")
	flags.IntVarP(&o.Verbosity, "verbosity", "v", o.Verbosity, "the `level` of detail in the log file")
	o.Node.AddFlags(flags)
	flags.Lookup("pod-cidr").Usage = fmt.Sprintf("the `range` of pod addresses, kept for later starts (default %s, or another if that is in use)", defaultPodCIDR)
	flags.Lookup("cluster-dns").Usage = "address of a DNS server for pods, in place of the built-in one"
}

// complete checks the options, and fills in what depends on them or on the host. It creates nothing.
func (o *Options) complete() error {
	for _, name := range o.APINames {
		if _, err := netip.ParseAddr(name); err == nil {
			continue
		}
		if problems := validation.IsDNS1123Subdomain(name); len(problems) > 0 {
			return fmt.Errorf("--api-names: %q is not an address or a DNS name: %s", name, strings.Join(problems, "; "))
		}
	}
	if o.CertificateLifetime < minCertificateLifetime || o.CertificateLifetime > credentials.MaxLeafLifetime {
		return fmt.Errorf("--certificate-lifetime: give from %s to %s, not %s", minCertificateLifetime, credentials.MaxLeafLifetime, o.CertificateLifetime)
	}
	if o.Verbosity > verbosity.Max {
		return verbosity.ErrTooHigh
	}
	if o.CompactionInterval < time.Second {
		return fmt.Errorf("--etcd-compaction-interval: give 1s or more, not %s", o.CompactionInterval)
	}
	if cidr := o.ServiceCIDR; cidr.IsValid() {
		if !cidr.Addr().Is4() || cidr.Bits() < 12 || cidr.Bits() > 28 {
			return fmt.Errorf("--service-cidr: %s is not an IPv4 range from /12 to /28, such as %s", cidr, defaultServiceCIDR)
		}
		if cidr != cidr.Masked() {
			return fmt.Errorf("--service-cidr: %s is not the start of a range: did you mean %s?", cidr, cidr.Masked())
		}
	}
	if o.APIAddress.Is6() && !o.APIAddress.IsUnspecified() {
		return fmt.Errorf("--api-address: Services are IPv4, so give an IPv4 address, not %s", o.APIAddress)
	}
	o.Node.PodCIDR = cmp.Or(o.Node.PodCIDR, defaultPodCIDR)
	if o.NoNode {
		if !o.APIAddress.IsValid() {
			o.APIAddress = loopback
		}
		return nil
	}
	if !o.APIAddress.IsValid() {
		o.APIAddress = netip.IPv4Unspecified()
	}
	if o.APIAddress.IsLoopback() {
		return errors.New("--api-address: pods cannot reach a loopback address: give another, or add --no-node")
	}
	// Unlike a pod, this process can reach a resolver on loopback, and only systemd-resolved's stub knows which link serves a name.
	o.forwardTo = cmp.Or(o.Node.ResolvConf, "/etc/resolv.conf")
	o.followsHost = o.Node.IP == nil
	return o.Node.Complete()
}

// applySettings makes the options agree with the directory's earlier starts, and records what this one is the first to choose.
// asked is what the user gave, before complete added the host's name.
func (o *Options) applySettings(dir datadir.Dir, asked datadir.Settings) error {
	fixed, err := dir.Settings(asked)
	if err != nil {
		return err
	}
	if o.NoNode && fixed.NodeName != "" {
		return fmt.Errorf("--no-node: %s has the node %s, which would look dead and lose its pods: leave the flag out, or give another --data-dir", dir, fixed.NodeName)
	}
	settings := fixed
	settings.ServiceCIDR = cmp.Or(fixed.ServiceCIDR, o.ServiceCIDR, defaultServiceCIDR)
	if !o.NoNode && fixed.NodeName == "" {
		settings.NodeName, settings.PodCIDR = o.Node.Name, o.Node.PodCIDR
	}
	o.ServiceCIDR, o.Node.Name = settings.ServiceCIDR, settings.NodeName
	if settings == fixed {
		return nil
	}
	return dir.SaveSettings(settings)
}
