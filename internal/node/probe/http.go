package probe

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
	httpprobe "k8s.io/kubernetes/pkg/probe/http"
)

// Kubernetes defines HTTPS probes and hooks as not verifying the pod's certificate.
var transport = utilnet.SetTransportDefaults(&http.Transport{
	TLSClientConfig:    &tls.Config{InsecureSkipVerify: true},
	Proxy:              http.ProxyURL(nil),
	DialContext:        kubeprobe.ProbeDialer().DialContext,
	DisableKeepAlives:  true,
	DisableCompression: true,
})

var sameHostOnly = httpprobe.RedirectChecker(false)

func checkRedirect(next *http.Request, via []*http.Request) error {
	if err := sameHostOnly(next, via); err != nil {
		return err
	}
	// next.URL has been cleaned already.
	return checkReference(next.Response.Header.Get("Location"))
}

func (t Target) checkHTTP(ctx context.Context, action *corev1.HTTPGetAction, timeout time.Duration) (kubeprobe.Result, string, error) {
	request, err := httpprobe.NewRequestForHTTPGetAction(action, t.Container, t.PodIP, "probe")
	if err != nil {
		return kubeprobe.Unknown, "", err
	}
	if refusal := checkReference(action.Path); refusal != nil {
		return kubeprobe.Failure, "httpGet.path: " + refusal.Error(), nil
	}
	return httpprobe.DoHTTPProbe(request.WithContext(ctx), &http.Client{Transport: transport, CheckRedirect: checkRedirect, Timeout: timeout})
}

// hookHTTP succeeds on any response, whatever its status, as on the kubelet.
func (t Target) hookHTTP(ctx context.Context, action *corev1.HTTPGetAction) error {
	request, err := httpprobe.NewRequestForHTTPGetAction(action, t.Container, t.PodIP, "lifecycle")
	if err != nil {
		return err
	}
	if err := checkReference(action.Path); err != nil {
		return err
	}
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	response, err := client.Do(request.WithContext(ctx))
	if errors.Is(err, http.ErrSchemeMismatch) {
		// The kubelet once ignored a hook's scheme, and still serves pods that relied on that.
		request = request.Clone(ctx)
		request.URL.Scheme = "http"
		request.Header.Del("Authorization")
		response, err = client.Do(request)
	}
	if err != nil {
		return err
	}
	return response.Body.Close()
}
