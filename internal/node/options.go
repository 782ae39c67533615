package node

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	nodeutil "k8s.io/component-helpers/node/util"
	"k8s.io/component-helpers/node/util/sysctl"
	kubeletapis "k8s.io/kubelet/pkg/apis"
	"k8s.io/kubernetes/pkg/util/taints"

	"github.com/podstead/podstead/internal/node/eviction"
	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/shared/quantity"
)

// maxPids is the highest limit that Linux takes.
const maxPids = 1 << 22

// Options are the node's settings that a user may choose. docs/reference/node.md describes them.
type Options struct {
	Name string
	// IP is where the node's API listens, and its InternalIP.
	IP net.IP
	// Port is that of the node's API; 0 picks a free one.
	Port    int
	PodCIDR netip.Prefix
	// ClusterDNS may be nil: pods then get the host's resolvers.
	ClusterDNS    net.IP
	ClusterDomain string
	ResolvConf    string
	// RegistryHostsDir configures registries and their mirrors.
	RegistryHostsDir string
	Labels           map[string]string
	Taints           []corev1.Taint
	// Reserved is taken from the node's capacity to give what pods may request.
	Reserved     corev1.ResourceList
	MaxPods      int
	CgroupParent string
	// EvictionHard holds the thresholds that differ from the defaults.
	EvictionHard eviction.Thresholds
	// PodMaxPids bounds each pod's processes and threads; 0 means no limit.
	PodMaxPids int64
	// UnsafeSysctls are names, or prefixes with a final *.
	UnsafeSysctls []string
	// IgnoreNetworkPolicy runs every pod open.
	IgnoreNetworkPolicy bool

	// Runtime is RuntimeRunc or RuntimeZones.
	Runtime string
	// ZoneDataset, ZoneLink and ZonePrograms are as in zones.Config.
	ZoneDataset, ZoneLink, ZonePrograms string
}

// NewOptions returns the defaults.
func NewOptions() Options {
	return Options{
		Runtime:          defaultRuntime,
		Port:             10250,
		PodCIDR:          netip.MustParsePrefix("10.244.0.0/22"),
		ClusterDomain:    "cluster.local",
		RegistryHostsDir: string(image.DefaultHostsDir),
		MaxPods:          110,
		PodMaxPids:       16384,
		Reserved:         corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")},
	}
}

// AddFlags binds the options to flags, with their present values as defaults.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Name, "node-name", o.Name, "name of the Node (default: the host name)")
	flags.IPVar(&o.IP, "node-ip", o.IP, "address of the node and its API (default: that of the default route)")
	flags.IntVar(&o.Port, "node-port", o.Port, "port of the node's API; 0 picks a free one")
	flags.TextVar(&o.PodCIDR, "pod-cidr", o.PodCIDR, "IPv4 `range` for the addresses of pods")
	flags.IPVar(&o.ClusterDNS, "cluster-dns", o.ClusterDNS, "address of the DNS server that pods use")
	flags.StringVar(&o.ClusterDomain, "cluster-domain", o.ClusterDomain, "DNS domain of the cluster")
	flags.StringVar(&o.ResolvConf, "resolv-conf", o.ResolvConf, "`file` that lists the host's resolvers (default: systemd-resolved's, else /etc/resolv.conf)")
	flags.StringVar(&o.RegistryHostsDir, "registry-hosts-dir", o.RegistryHostsDir, "`directory` of registries' mirrors and certificates, in the form of containerd's certs.d")
	flags.StringToStringVar(&o.Labels, "node-labels", o.Labels, "`key=value,...` labels for the Node")
	flags.Func("node-taints", "`key=value:Effect,...` taints for the Node, set when it first registers", o.addTaints)
	flags.Var((*reserveFlag)(&o.Reserved), "reserved", "cpu, memory and ephemeral-storage that pods may not request")
	flags.Var(&o.EvictionHard, "eviction-hard", "when the node is under pressure, as in 'nodefs.available<2Gi,memory.available<5%' (default: small shares of each resource)")
	flags.IntVar(&o.MaxPods, "max-pods", o.MaxPods, "most pods that may be scheduled to the node")
	flags.Int64Var(&o.PodMaxPids, "pod-max-pids", o.PodMaxPids, "most processes and threads in one pod; 0 means no limit")
	flags.StringSliceVar(&o.UnsafeSysctls, "allowed-unsafe-sysctls", o.UnsafeSysctls, "`name,prefix*,...` of sysctls that pods may set, beyond the safe ones")
	flags.StringVar(&o.CgroupParent, "cgroup-parent", o.CgroupParent, "cgroup under which those of pods are made")
}

// AddRuntimeFlags is AddFlags for the options that only a node that runs alone offers.
func (o *Options) AddRuntimeFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Runtime, "runtime", o.Runtime, "what runs the pods: runc on Linux, or zones on illumos")
	flags.BoolVar(&o.IgnoreNetworkPolicy, "ignore-network-policy", o.IgnoreNetworkPolicy, "neither read nor enforce NetworkPolicies, and run the pods that they select open")
	flags.StringVar(&o.ZoneDataset, "zone-dataset", o.ZoneDataset, "mounted ZFS `filesystem` below which each zone gets its own (required for zones)")
	flags.StringVar(&o.ZoneLink, "zone-link", o.ZoneLink, "etherstub or `interface` on which the first address of --pod-cidr is the router (required for zones)")
}

func (o *Options) addTaints(list string) error {
	added, removed, err := taints.ParseTaints(strings.Split(list, ","))
	if len(removed) > 0 {
		return errors.New("a node may not remove its taints; use kubectl taint")
	}
	o.Taints = append(o.Taints, added...)
	return err
}

type reserveFlag corev1.ResourceList

func (f *reserveFlag) Type() string { return "name=quantity,..." }

func (f *reserveFlag) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(*f)) {
		amount := (*f)[name]
		pairs = append(pairs, string(name)+"="+amount.String())
	}
	return strings.Join(pairs, ",")
}

func (f *reserveFlag) Set(list string) error {
	if *f == nil {
		*f = reserveFlag{}
	}
	for pair := range strings.SplitSeq(list, ",") {
		key, text, _ := strings.Cut(pair, "=")
		name := corev1.ResourceName(key)
		if name != corev1.ResourceCPU && name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage {
			return fmt.Errorf("%q is not cpu, memory or ephemeral-storage", key)
		}
		amount, err := resource.ParseQuantity(text)
		if err == nil {
			_, err = quantity.Bytes(amount)
		}
		if err != nil {
			return fmt.Errorf("%s needs an amount such as 500m or 1Gi, not %q", key, text)
		}
		(*f)[name] = amount
	}
	return nil
}

// Complete fills in what depends on the host, and validates the result.
func (o *Options) Complete() error {
	var err error
	if o.Name, err = nodeutil.GetHostname(o.Name); err != nil {
		return fmt.Errorf("--node-name: %w", err)
	}
	if o.IP == nil {
		o.IP = DefaultIP()
	}
	// Under systemd-resolved, /etc/resolv.conf names a loopback stub that no pod can reach.
	for _, path := range []string{"/run/systemd/resolve/resolv.conf", "/etc/resolv.conf"} {
		if _, err := os.Stat(path); err == nil && o.ResolvConf == "" {
			o.ResolvConf = path
		}
	}
	return o.validate()
}

// DefaultIP returns the address of the default route, or else the loopback address.
func DefaultIP() net.IP {
	if ip, err := utilnet.ChooseHostInterface(); err == nil && ip.To4() != nil {
		return ip
	}
	return net.IPv4(127, 0, 0, 1)
}

func (o *Options) validate() error {
	var errs field.ErrorList
	check := func(flag, value string, problems ...string) {
		for _, problem := range problems {
			errs = append(errs, field.Invalid(field.NewPath(flag), value, problem))
		}
	}
	check("--node-name", o.Name, validation.IsDNS1123Subdomain(o.Name)...)
	check("--node-name", o.Name, validation.IsValidLabelValue(o.Name)...)
	check("--cluster-domain", o.ClusterDomain, validation.IsDNS1123Subdomain(o.ClusterDomain)...)
	check("--node-port", fmt.Sprint(o.Port), validation.IsInRange(o.Port, 0, math.MaxUint16)...)
	check("--max-pods", fmt.Sprint(o.MaxPods), validation.IsInRange(o.MaxPods, 1, math.MaxInt32)...)
	check("--pod-max-pids", fmt.Sprint(o.PodMaxPids), validation.IsInRange(int(o.PodMaxPids), 0, maxPids)...)
	for _, pattern := range o.UnsafeSysctls {
		if namespace, _, _ := sysctl.GetNamespace(pattern); namespace == sysctl.UnknownNamespace {
			check("--allowed-unsafe-sysctls", pattern, "must belong to the network or IPC namespace; set any other on the host")
		}
	}
	if o.IP.To4() == nil || o.IP.IsUnspecified() {
		check("--node-ip", o.IP.String(), "must be one IPv4 address of this host")
	}
	if !o.PodCIDR.Addr().Is4() || o.PodCIDR != o.PodCIDR.Masked() {
		check("--pod-cidr", o.PodCIDR.String(), "must be an IPv4 network such as 10.244.0.0/22")
	}
	if _, err := os.Stat(o.ResolvConf); err != nil && o.ResolvConf != "" {
		check("--resolv-conf", o.ResolvConf, err.Error())
	}
	// A mistyped name would have every mirror passed over in silence.
	if info, err := os.Stat(o.RegistryHostsDir); (err != nil || !info.IsDir()) && o.RegistryHostsDir != "" && o.RegistryHostsDir != string(image.DefaultHostsDir) {
		check("--registry-hosts-dir", o.RegistryHostsDir, "must be a directory that exists, such as /etc/containerd/certs.d")
	}
	errs = append(errs, metavalidation.ValidateLabels(o.Labels, field.NewPath("--node-labels"))...)
	for key := range o.Labels {
		prefix, _, _ := strings.Cut(key, "/")
		reserved := strings.HasSuffix("."+prefix, ".kubernetes.io") || strings.HasSuffix("."+prefix, ".k8s.io")
		if reserved && prefix != key && !kubeletapis.IsKubeletLabel(key) {
			check("--node-labels", key, "Kubernetes does not let a node give itself this label; use kubectl label")
		}
	}
	return append(errs, o.validateRuntime()...).ToAggregate()
}

// validateRuntime refuses the flags that the chosen runtime would ignore.
func (o *Options) validateRuntime() (errs field.ErrorList) {
	if o.Runtime != RuntimeRunc && o.Runtime != RuntimeZones {
		return field.ErrorList{field.NotSupported(field.NewPath("--runtime"), o.Runtime, []string{RuntimeRunc, RuntimeZones})}
	}
	for _, flag := range []struct {
		name, runtime string
		set           bool
		// missing is the advice for a flag that its runtime requires.
		missing string
	}{
		{"--zone-dataset", RuntimeZones, o.ZoneDataset != "", "name a ZFS filesystem for the zones, such as rpool/podstead"},
		{"--zone-link", RuntimeZones, o.ZoneLink != "", "name the etherstub or interface of the pods' network, such as podstead0"},
		{"--cgroup-parent", RuntimeRunc, o.CgroupParent != "", ""},
		{"--allowed-unsafe-sysctls", RuntimeRunc, len(o.UnsafeSysctls) > 0, ""},
	} {
		if flag.set && flag.runtime != o.Runtime {
			errs = append(errs, field.Forbidden(field.NewPath(flag.name), "it is for --runtime "+flag.runtime+" only"))
		} else if !flag.set && flag.runtime == o.Runtime && flag.missing != "" {
			errs = append(errs, field.Required(field.NewPath(flag.name), flag.missing))
		}
	}
	return errs
}
