package simulation

import (
	"crypto/x509"
	"encoding/pem"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/test/framework/model"
)

const anyInstance = "any"

// credential is what a file or variable says of itself.
type credential struct {
	container, instance string
	// text is set for a copy of a source, and expires for what was issued.
	text    string
	expires time.Time
	// boundTo is the Secret that a token dies with.
	boundTo types.UID
}

// credentialsIn leaves out private keys and roots, which say nothing.
func credentialsIn(contents ...map[string][]byte) (found []credential) {
	for _, content := range contents {
		for _, name := range slices.Sorted(maps.Keys(content)) {
			switch words := strings.Fields(string(content[name])); path.Base(name) {
			case corev1.TLSPrivateKeyKey, corev1.ServiceAccountRootCAKey, corev1.ServiceAccountNamespaceKey:
			case corev1.TLSCertKey:
				block, _ := pem.Decode(content[name])
				certificate := must(x509.ParseCertificate(block.Bytes))
				instance, _, _ := strings.Cut(certificate.DNSNames[0], ".")
				found = append(found, credential{container: path.Base(certificate.URIs[0].Path), instance: instance, expires: certificate.NotAfter})
			case corev1.ServiceAccountTokenKey:
				found = append(found, credential{container: words[0], instance: words[1], expires: time.Unix(must(strconv.ParseInt(words[2], 10, 64)), 0), boundTo: types.UID(words[3])})
			default:
				found = append(found, credential{container: words[0], instance: words[1], text: string(content[name])})
			}
		}
	}
	return found
}

func (c *checker) watchGrants(pod *corev1.Pod) {
	for _, container := range model.Containers(pod) {
		running := c.Running(pod, container.Name)
		if running == nil {
			continue
		}
		for _, held := range credentialsIn(c.Files(pod, container.Name), running.Env) {
			if held.container != container.Name || held.instance != pod.Name && held.instance != anyInstance {
				c.fail(partsGrants, "%s of %s holds what is meant for %s of %s", container.Name, pod.Name, held.container, held.instance)
			}
		}
	}
}
