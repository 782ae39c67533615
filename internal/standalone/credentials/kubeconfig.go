package credentials

import (
	"bytes"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/pki"
)

const entry = "podstead"

// Kubeconfig returns a configuration for a client in this process, which follows the renewals of a leaf.
func (k *Manager) Kubeconfig(server, leaf string) *clientcmdapi.Config {
	config := clientcmdapi.NewConfig()
	setEntries(config,
		&clientcmdapi.Cluster{Server: server, CertificateAuthority: k.AuthorityFile(Cluster)},
		&clientcmdapi.AuthInfo{AuthProvider: k.AuthProvider(leaf)})
	return config
}

// Export writes a self-contained kubeconfig for a leaf, unless the file is current.
// What the user has added to the file, such as a default namespace, is kept.
func (k *Manager) Export(file, server, leaf string) error {
	authorityPEM, err := os.ReadFile(k.AuthorityFile(Cluster))
	if err != nil {
		return err
	}
	credential := k.issued[leaf]
	keyPEM, err := pki.KeyPEM(credential.Key)
	if err != nil {
		return err
	}
	// A file that is missing or damaged has nothing to keep.
	before, _ := os.ReadFile(file)
	config, err := clientcmd.Load(before)
	if err != nil {
		config = clientcmdapi.NewConfig()
	}
	setEntries(config,
		&clientcmdapi.Cluster{Server: server, CertificateAuthorityData: authorityPEM},
		&clientcmdapi.AuthInfo{ClientCertificateData: credential.CertificatePEM(), ClientKeyData: keyPEM})
	after, err := clientcmd.Write(*config)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return datadir.WriteFile(file, after)
}

func setEntries(config *clientcmdapi.Config, cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
	config.Clusters[entry], config.AuthInfos[entry] = cluster, user
	if config.Contexts[entry] == nil {
		config.Contexts[entry] = &clientcmdapi.Context{Cluster: entry, AuthInfo: entry}
	}
	if config.CurrentContext == "" {
		config.CurrentContext = entry
	}
}
