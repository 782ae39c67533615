// Command podstead-node runs the node alone, against any Kubernetes API server.
package main

import (
	"context"
	"crypto/x509"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/memtrim"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/shared/verbosity"
	"github.com/podstead/podstead/internal/shared/version"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newCommand().ExecuteContext(ctx)
	stop()
	klog.Flush()
	if err != nil {
		os.Exit(1)
	}
}

type options struct {
	node       node.Config
	dataDir    string
	kubeconfig string
}

func newCommand() *cobra.Command {
	o := options{node: node.Config{Options: node.NewOptions()}}
	root := &cobra.Command{
		Use:               "podstead-node",
		Short:             "Run a Kubernetes node. Stopping it leaves its pods running",
		Version:           version.Podstead(),
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE:              func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	root.AddCommand(&cobra.Command{
		Use:   "down",
		Short: "Stop the pods, and remove their mounts, cgroups and network",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return o.down(cmd.Context()) },
	})
	root.PersistentFlags().StringVar(&o.dataDir, "data-dir", datadir.Default, "`directory` for images and the state of pods")
	root.PersistentFlags().StringVar(&o.node.ZonePrograms, "zone-programs", "", "`directory` of zonecfg, zoneadm, zlogin, dladm and zfs (default: /usr/sbin)")

	flags := root.Flags()
	o.node.AddFlags(flags)
	o.node.AddRuntimeFlags(flags)
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "kubeconfig `file` of the user system:node:NAME (default: $KUBECONFIG, else ~/.kube/config)")
	flags.StringVar(&o.node.ClientCAFile, "client-ca-file", "", "`file` of the authority behind the API server's kubelet client certificate (required)")
	flags.StringVar(&o.node.CertFile, "tls-cert-file", "", "`file` of the certificate for the node's API (default: a self-signed one)")
	flags.StringVar(&o.node.KeyFile, "tls-private-key-file", "", "`file` of the key for --tls-cert-file")
	cobra.CheckErr(root.MarkFlagRequired("client-ca-file"))
	root.MarkFlagsRequiredTogether("tls-cert-file", "tls-private-key-file")
	logFlags := flag.NewFlagSet("", flag.ContinueOnError)
	klog.InitFlags(logFlags)
	flags.AddGoFlag(logFlags.Lookup("v"))
	return root
}

func (o *options) run(ctx context.Context, out io.Writer) (err error) {
	if klog.V(verbosity.Max + 1).Enabled() {
		return verbosity.ErrTooHigh
	}
	// Probes name the release in their User-Agent.
	if err := version.StampKubernetes(); err != nil {
		return fmt.Errorf("this binary does not record its version of Kubernetes: %w", err)
	}
	config := o.node
	if err := config.Complete(); err != nil {
		return err
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.kubeconfig
	if config.REST, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig(); err != nil {
		return fmt.Errorf("reading the kubeconfig (set --kubeconfig or KUBECONFIG): %w", err)
	}
	if err := node.Preflight(config.Options); err != nil {
		return err
	}
	dir, release, err := o.lockDir(datadir.Create)
	if err != nil {
		return err
	}
	defer release()
	if config.CertFile == "" {
		config.CertFile = filepath.Join(dir.Run(), "node-self-signed.pem")
		config.KeyFile = config.CertFile
		if err := selfSign(config.CertFile, config.Name, config.IP); err != nil {
			return fmt.Errorf("making a serving certificate: %w", err)
		}
	}
	config.Dir = dir.Node()
	config.Ready = func() { _, _ = fmt.Fprintf(out, "Node %s is ready\n", config.Name) }
	go memtrim.WhenIdle(ctx)
	return node.Run(ctx, config)
}

func (o *options) lockDir(open func(string) (datadir.Dir, error)) (dir datadir.Dir, release func(), err error) {
	if dir, err = open(o.dataDir); err == nil {
		release, err = dir.Lock()
	}
	return dir, release, err
}

// selfSign uses ECDSA. client-go's helper makes two RSA keys, which can take seconds.
func selfSign(path, name string, ip net.IP) error {
	const lifetime = 365 * 24 * time.Hour
	authorityKey, err := pki.NewKey(0)
	if err != nil {
		return err
	}
	authority, err := pki.NewAuthority(name+"-ca", authorityKey, lifetime, time.Now())
	if err != nil {
		return err
	}
	serving, err := authority.Issue(pki.Request{
		CommonName: name, DNSNames: []string{name}, IPs: []net.IP{ip}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, Lifetime: lifetime,
	}, time.Now())
	if err != nil {
		return err
	}
	key, err := pki.KeyPEM(serving.Key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return datadir.WriteFile(path, slices.Concat(serving.CertificatePEM(), authority.CertificatePEM(), key))
}

func (o *options) down(ctx context.Context) error {
	dir, release, err := o.lockDir(datadir.Open)
	if err != nil {
		return err
	}
	defer release()
	if err := node.DownZones(ctx, dir.Node(), o.node.ZonePrograms); err != nil {
		return err
	}
	return node.Down(ctx, dir.Node())
}
