package certificates

import (
	"context"
	"fmt"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	certificatesclient "k8s.io/client-go/kubernetes/typed/certificates/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	certificateslisters "k8s.io/client-go/listers/certificates/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet/podcertificate"

	"github.com/podstead/podstead/internal/shared/message"
)

// This file is as much of a kubelet as its certificate manager uses.

// startManager is called with i.mu held.
func (i *Issuer) startManager(nodeName string) {
	i.requests = newInformer(i.client.CertificatesV1().RESTClient(), "podcertificaterequests",
		&certificatesv1.PodCertificateRequest{}, fields.OneTermEqualSelector("spec.nodeName", nodeName))
	i.nodes = newInformer(i.client.CoreV1().RESTClient(), "nodes", &corev1.Node{}, fields.OneTermEqualSelector("metadata.name", nodeName))
	// The manager's events are dropped: it garbles a signer's message, and knows nothing of an inherited certificate.
	i.manager = podcertificate.NewIssuingManager(observedClient{i.client, i}, podManager{i}, &record.FakeRecorder{},
		requestInformer{i.requests, i}, nodeInformer{i.nodes}, types.NodeName(nodeName), i.clock)
	go i.requests.RunWithContext(i.ctx)
	go i.nodes.RunWithContext(i.ctx)
	go func() {
		// Run would poll for this, and for ever if the API is not served.
		for _, each := range []*informer{i.requests, i.nodes} {
			select {
			case <-i.ctx.Done():
			case <-each.HasSyncedChecker().Done():
			}
		}
		// It logs an error whenever its cache lags. Those that matter reach the pod.
		i.manager.Run(klog.NewContext(i.ctx, klog.Logger{}))
	}()
}

// refusalIn returns the signer's answer if the manager's error, which has no type, says that a request was denied or failed.
func refusalIn(err error, signer string) error {
	if _, answer, refused := strings.Cut(fmt.Sprint(err), message.KubeletRefused); refused {
		return fmt.Errorf("signer %q "+message.NodeRefused+"%s", signer, answer)
	}
	return nil
}

type podManager struct{ *Issuer }

func (m podManager) GetPodByUID(uid types.UID) (*corev1.Pod, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.pods[uid]; p != nil {
		return p.pod, true
	}
	return nil, false
}

// GetPods is for the manager's periodic pass, which Issuer.follow makes needless.
func (podManager) GetPods() []*corev1.Pod { return nil }

type nodeInformer struct{ *informer }

func (n nodeInformer) Informer() cache.SharedIndexInformer { return n }
func (n nodeInformer) Lister() corelisters.NodeLister {
	return corelisters.NewNodeLister(n.GetIndexer())
}

type requestInformer struct {
	*informer
	issuer *Issuer
}

func (r requestInformer) Informer() cache.SharedIndexInformer { return r }

func (r requestInformer) Lister() certificateslisters.PodCertificateRequestLister {
	return certificateslisters.NewPodCertificateRequestLister(r.GetIndexer())
}

// AddEventHandler puts one of ours in place of the manager's, which only queues the request's pod,
// and panics on a deletion that the watch has missed.
func (r requestInformer) AddEventHandler(cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	return onChange(r.informer, func(request *certificatesv1.PodCertificateRequest) { r.issuer.poke(request.Spec.PodUID) })
}

// observedClient keeps the errors of the manager's two requests, which it would only log.
// It also limits their time, since one worker serves all pods.
type observedClient struct {
	kubernetes.Interface
	issuer *Issuer
}

func (c observedClient) CoreV1() coreclient.CoreV1Interface {
	return observedCore{c.Interface.CoreV1(), c.issuer}
}

func (c observedClient) CertificatesV1() certificatesclient.CertificatesV1Interface {
	return observedCertificates{c.Interface.CertificatesV1(), c.issuer}
}

type observedCore struct {
	coreclient.CoreV1Interface
	issuer *Issuer
}

func (c observedCore) ServiceAccounts(namespace string) coreclient.ServiceAccountInterface {
	return observedAccounts{c.CoreV1Interface.ServiceAccounts(namespace), c.issuer, namespace}
}

type observedAccounts struct {
	coreclient.ServiceAccountInterface
	issuer    *Issuer
	namespace string
}

func (a observedAccounts) Get(ctx context.Context, name string, options metav1.GetOptions) (*corev1.ServiceAccount, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	account, err := a.ServiceAccountInterface.Get(ctx, name, options)
	a.issuer.mu.Lock()
	defer a.issuer.mu.Unlock()
	for _, p := range a.issuer.pods {
		if p.pod.Namespace == a.namespace && p.pod.Spec.ServiceAccountName == name {
			p.accountErr = err
		}
	}
	return account, err
}

type observedCertificates struct {
	certificatesclient.CertificatesV1Interface
	issuer *Issuer
}

func (c observedCertificates) PodCertificateRequests(namespace string) certificatesclient.PodCertificateRequestInterface {
	return observedRequests{c.CertificatesV1Interface.PodCertificateRequests(namespace), c.issuer}
}

type observedRequests struct {
	certificatesclient.PodCertificateRequestInterface
	issuer *Issuer
}

func (r observedRequests) Create(ctx context.Context, request *certificatesv1.PodCertificateRequest, options metav1.CreateOptions) (*certificatesv1.PodCertificateRequest, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	created, err := r.PodCertificateRequestInterface.Create(ctx, request, options)
	r.issuer.mu.Lock()
	defer r.issuer.mu.Unlock()
	if p := r.issuer.pods[request.Spec.PodUID]; p != nil {
		p.attempts[request.Spec.SignerName] = attempt{err: err}
		if err == nil {
			p.attempts[request.Spec.SignerName] = attempt{name: created.Name}
		}
	}
	return created, err
}
