package standalone

import (
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/controller-manager/pkg/clientbuilder"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/standalone/credentials"
)

// The certificates, by the names of their files.
const (
	adminLeaf             = "admin"
	apiServingLeaf        = "api-server"
	apiToNodeLeaf         = "api-server-node-client"
	frontProxyLeaf        = "front-proxy-client"
	schedulerLeaf         = "scheduler"
	controllerManagerLeaf = "controller-manager"
	proxyLeaf             = "kube-proxy"
	nodeClientLeaf        = "node-client"
	nodeServingLeaf       = "node-server"
)

const (
	apiToNodeUser  = "podstead:api-server"
	frontProxyUser = "podstead:front-proxy"
)

// leaves lists the certificates that are wanted now.
func (c *cluster) leaves() []credentials.Leaf {
	client := func(name string, signer credentials.Authority, user string, groups ...string) credentials.Leaf {
		return credentials.Leaf{Name: name, Signer: signer, Request: pki.Request{
			CommonName: user, Organizations: groups, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		}}
	}
	leaves := []credentials.Leaf{
		client(adminLeaf, credentials.Cluster, "podstead:admin", user.SystemPrivilegedGroup),
		client(apiToNodeLeaf, credentials.Cluster, apiToNodeUser),
		client(frontProxyLeaf, credentials.FrontProxy, frontProxyUser),
		client(schedulerLeaf, credentials.Cluster, user.KubeScheduler),
		client(controllerManagerLeaf, credentials.Cluster, user.KubeControllerManager),
		serving(apiServingLeaf, c.apiNames()...),
	}
	if !c.NoNode {
		leaves = append(leaves,
			client(proxyLeaf, credentials.Cluster, user.KubeProxy),
			client(nodeClientLeaf, credentials.Cluster, "system:node:"+c.Node.Name, user.NodesGroup),
			serving(nodeServingLeaf, c.Node.Name, c.Node.IP.String()))
	}
	return leaves
}

func serving(name string, hosts ...string) credentials.Leaf {
	request := pki.Request{CommonName: "podstead:" + name, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			request.IPs = append(request.IPs, ip)
		} else {
			request.DNSNames = append(request.DNSNames, host)
		}
	}
	return credentials.Leaf{Name: name, Signer: credentials.Cluster, Request: request}
}

// apiNames lists every name and address at which a client may reach the API.
func (c *cluster) apiNames() []string {
	names := append([]string{
		"localhost", c.localAddress().String(), c.advertisedAddress().String(), c.ServiceCIDR.Addr().Next().String(),
		"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc." + c.Node.ClusterDomain,
	}, c.APINames...)
	// The host's own name and addresses are a convenience, which a start does not depend on.
	if host, _ := os.Hostname(); len(validation.IsDNS1123Subdomain(strings.ToLower(host))) == 0 {
		names = append(names, strings.ToLower(host))
	}
	if c.APIAddress.IsUnspecified() {
		addresses, _ := net.InterfaceAddrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
				names = append(names, network.IP.String())
			}
		}
	}
	return names
}

// kubeconfigFile is for the components that take their identity only from a file.
func (c *cluster) kubeconfigFile(leaf string) (string, error) {
	file := filepath.Join(c.dir.Run(), leaf+".kubeconfig")
	content, err := clientcmd.Write(*c.certs.Kubeconfig(c.server, leaf))
	if err != nil {
		return "", err
	}
	return file, datadir.WriteFile(file, content)
}

func (c *cluster) clientConfig(leaf string) clientcmd.ClientConfig {
	return clientcmd.NewDefaultClientConfig(*c.certs.Kubeconfig(c.server, leaf), nil)
}

// restConfig has no rate limit: the API server's priority and fairness does that job.
func (c *cluster) restConfig(leaf string) *rest.Config {
	return &rest.Config{
		Host:               c.server,
		TLSClientConfig:    rest.TLSClientConfig{CAFile: c.certs.AuthorityFile(credentials.Cluster)},
		AuthProvider:       c.certs.AuthProvider(leaf),
		QPS:                -1,
		DisableCompression: true,
	}
}

// serviceAccountConfig acts as a service account, with short-lived tokens that renew themselves.
func (c *cluster) serviceAccountConfig(namespace, name string) (*rest.Config, error) {
	anonymous := rest.AnonymousClientConfig(c.restConfig(adminLeaf))
	config, err := clientbuilder.NewDynamicClientBuilder(anonymous, c.admin.CoreV1(), namespace).Config(name)
	if err != nil {
		return nil, fmt.Errorf("acting as the service account %s/%s: %w", namespace, name, err)
	}
	return config, nil
}
