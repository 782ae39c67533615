package cli

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"
	metricsv1beta1 "k8s.io/metrics/pkg/apis/metrics/v1beta1"

	"github.com/podstead/podstead/internal/cli/overview"
)

const (
	// usageTimeout bounds the wait for each source, since status is most needed when nodes do not answer.
	usageTimeout = 2 * time.Second
	nodesAtOnce  = 8
)

// readUsage returns what it can learn of the namespace's running pods, which the selector matches. Nodes' summaries
// have memory and disks, but few may read them. The metrics API has memory alone, and not every cluster has it.
func (c *cluster) readUsage(ctx context.Context, pods []*corev1.Pod, selector string) overview.Usage {
	config := rest.CopyConfig(c.config)
	config.WarningHandler = rest.NoWarnings{}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil
	}
	nodes, missing := sets.New[string](), map[string]types.UID{}
	for _, pod := range pods {
		if pod.Status.Phase == corev1.PodRunning {
			nodes.Insert(pod.Spec.NodeName)
			missing[pod.Name] = pod.UID
		}
	}
	usage := readSummaries(ctx, core.RESTClient(), nodes, c.namespace)
	for name, uid := range missing {
		if _, found := usage[uid]; found {
			delete(missing, name)
		}
	}
	if len(missing) == 0 {
		return usage
	}

	ctx, cancel := context.WithTimeout(ctx, usageTimeout)
	defer cancel()
	request := core.RESTClient().Get().AbsPath("apis", metricsv1beta1.SchemeGroupVersion.String()).Namespace(c.namespace).Resource("pods").Param("labelSelector", selector)
	if list, err := readJSON[metricsv1beta1.PodMetricsList](ctx, request); err == nil {
		for i := range list.Items {
			if uid, wanted := missing[list.Items[i].Name]; wanted {
				usage[uid] = overview.UsageInMetrics(&list.Items[i])
			}
		}
	}
	return usage
}

func readSummaries(ctx context.Context, core rest.Interface, nodes sets.Set[string], namespace string) overview.Usage {
	ctx, cancel := context.WithTimeout(ctx, usageTimeout)
	defer cancel()
	var (
		mu    sync.Mutex
		reads errgroup.Group
	)
	usage := overview.Usage{}
	reads.SetLimit(nodesAtOnce)
	for node := range nodes {
		if ctx.Err() != nil {
			break
		}
		reads.Go(func() error {
			summary, err := readJSON[statsapi.Summary](ctx, core.Get().Resource("nodes").Name(node).SubResource("proxy").Suffix("stats", "summary"))
			if apierrors.IsForbidden(err) {
				cancel() // the others would refuse too
			}
			mu.Lock()
			defer mu.Unlock()
			for i := range summary.Pods {
				if pod := &summary.Pods[i]; pod.PodRef.Namespace == namespace {
					usage[types.UID(pod.PodRef.UID)] = overview.UsageInSummary(pod)
				}
			}
			return nil
		})
	}
	_ = reads.Wait()
	return usage
}

func readJSON[T any](ctx context.Context, request *rest.Request) (value T, err error) {
	body, err := request.SetHeader("Accept", runtime.ContentTypeJSON).MaxRetries(0).DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}
