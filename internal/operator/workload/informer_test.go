package workload

import (
	"context"
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

func TestAnInformerTellsWhichChangesCameWithAList(t *testing.T) {
	podAt := func(name, version string) corev1.Pod {
		return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: version}}
	}
	for _, streamed := range []bool{false, true} {
		lists, watches := make(chan *corev1.PodList, 2), make(chan *watch.FakeWatcher, 2)
		lists <- &corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: "2"}, Items: []corev1.Pod{podAt("a", "1"), podAt("b", "2")}}
		lists <- &corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: "6"}, Items: []corev1.Pod{podAt("a", "6"), podAt("b", "5")}}
		pods := NewInformer(&toolscache.ListWatch{
			ListWithContextFunc: func(context.Context, metav1.ListOptions) (runtime.Object, error) { return <-lists, nil },
			WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
				events := watch.NewFakeWithOptions(watch.FakeOptions{ChannelSize: 8})
				if options.SendInitialEvents != nil {
					if !streamed {
						return nil, errors.New("lists are not streamed")
					}
					list := <-lists
					for i := range list.Items {
						events.Add(&list.Items[i])
					}
					end := podAt("", list.ResourceVersion)
					end.Annotations = map[string]string{metav1.InitialEventsAnnotationKey: "true"}
					events.Action(watch.Bookmark, &end)
				}
				watches <- events
				return events, nil
			},
		}, &corev1.Pod{}, 0, nil).(*informer)
		listedAt := make(chan string, 8)
		if _, err := pods.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, _ any) { listedAt <- pods.listedAt() }}); err != nil {
			t.Fatal(err)
		}
		go pods.RunWithContext(t.Context())
		toolscache.WaitForCacheSync(t.Context().Done(), pods.HasSynced)

		events := <-watches
		events.Action(watch.Bookmark, new(podAt("", "3")))
		events.Modify(new(podAt("a", "4")))
		if got := <-listedAt; got != "2" {
			t.Errorf("streamed: %t; a change that the watch brings comes after a list at %q", streamed, got)
		}
		events.Error(&apierrors.NewResourceExpired("too old").ErrStatus)
		if got := <-listedAt; got != "6" {
			t.Errorf("streamed: %t; the first change of the next list comes after a list at %q", streamed, got)
		}
	}
}
