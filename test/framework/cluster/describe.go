package cluster

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// describe gathers what someone would look at to learn why a test failed.
func (ns *Namespace) describe(ctx context.Context) string {
	var out strings.Builder
	out.WriteString("the state of namespace " + ns.Name + "\n")
	for _, section := range []func(context.Context, io.Writer) error{ns.describeObjects, ns.describeLogs, ns.describeEvents} {
		if err := section(ctx, &out); err != nil {
			out.WriteString("--- " + err.Error() + "\n")
		}
	}
	return out.String() + ns.Cluster.logTails(ns.Name)
}

func (ns *Namespace) describeObjects(ctx context.Context, out io.Writer) error {
	for _, kind := range [][2]string{{"v1", "Pod"}, {"v1", "PersistentVolumeClaim"}, {"podstead.dev/v1alpha1", "Workload"}} {
		var list unstructured.UnstructuredList
		list.SetAPIVersion(kind[0])
		list.SetKind(kind[1] + "List")
		if err := ns.Client().List(ctx, &list); err != nil {
			return err
		}
		for _, object := range list.Items {
			status, err := yaml.Marshal(object.Object["status"])
			if err != nil {
				return err
			}
			_, _ = fmt.Fprintf(out, "--- status of %s %s\n%s", kind[1], object.GetName(), status)
		}
	}
	return nil
}

func (ns *Namespace) describeLogs(ctx context.Context, out io.Writer) error {
	var pods corev1.PodList
	if err := ns.Client().List(ctx, &pods); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			logs, err := ns.TryLogs(ctx, pod.Name, corev1.PodLogOptions{Container: container.Name, TailLines: new(int64(15))})
			if err != nil {
				logs = err.Error() + "\n"
			}
			_, _ = fmt.Fprintf(out, "--- end of the log of %s/%s\n%s", pod.Name, container.Name, logs)
		}
	}
	return nil
}

func (ns *Namespace) describeEvents(ctx context.Context, out io.Writer) error {
	var events corev1.EventList
	if err := ns.Client().List(ctx, &events); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(out, "--- events")
	for _, e := range events.Items {
		_, _ = fmt.Fprintf(out, "%s %s %s %s: %s\n", e.CreationTimestamp.Format("15:04:05"), e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Reason, e.Message)
	}
	return nil
}
