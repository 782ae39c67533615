package probe

import (
	"context"
	"crypto/tls"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
	httpprobe "k8s.io/kubernetes/pkg/probe/http"
)

const followOtherHosts = false

var httpProber = httpprobe.New(followOtherHosts)

func (t Target) checkHTTP(ctx context.Context, action *corev1.HTTPGetAction, timeout time.Duration) (kubeprobe.Result, string, error) {
	request, err := httpprobe.NewRequestForHTTPGetAction(action, t.Container, t.PodIP, "probe")
	if err != nil {
		return kubeprobe.Unknown, "", err
	}
	return httpProber.Probe(request.WithContext(ctx), timeout)
}

// Kubernetes defines HTTPS hooks, like probes, as not verifying the pod's certificate.
var hookClient = &http.Client{
	Transport:     &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true},
	CheckRedirect: httpprobe.RedirectChecker(followOtherHosts),
}

// hookHTTP succeeds on any response, whatever its status, as on the kubelet.
func (t Target) hookHTTP(ctx context.Context, action *corev1.HTTPGetAction) error {
	request, err := httpprobe.NewRequestForHTTPGetAction(action, t.Container, t.PodIP, "lifecycle")
	if err != nil {
		return err
	}
	response, err := hookClient.Do(request.WithContext(ctx))
	if err != nil {
		return err
	}
	return response.Body.Close()
}
