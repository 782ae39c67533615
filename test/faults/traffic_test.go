package faults

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/test/framework/cluster"
)

// traffic writes without pause to the API and, through the Service, to the instances' volumes.
type traffic struct {
	stop func()
	// objects and entries are what was acknowledged, the entries by instance. Read them after stop.
	objects []string
	entries map[string][]string
	// refused counts the entries that met a full disk, and unanswered those that met no instance.
	refused, unanswered atomic.Int64
}

func objectContent(name string) string { return strings.Repeat(name, 100) }

func startTraffic(t *testing.T, ns *cluster.Namespace) *traffic {
	service, api := ns.AwaitService("ledger", 8080, "/files/version"), ns.Client()
	ctx, cancel := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	tr := &traffic{entries: map[string][]string{}, stop: func() { cancel(); writers.Wait() }}
	t.Cleanup(tr.stop)
	repeat := func(pause time.Duration, write func(name string)) {
		count := 0
		writers.Go(func() {
			wait.Until(func() { count++; write(fmt.Sprint("write-", count)) }, pause, ctx.Done())
		})
	}
	repeat(100*time.Millisecond, func(name string) {
		object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{"content": objectContent(name)}}
		if api.Create(ctx, object) == nil {
			tr.objects = append(tr.objects, name)
		}
	})
	repeat(50*time.Millisecond, func(name string) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+service+":8080/entries?entry="+name, nil) // The URL is sound.
		switch instance, err := cluster.Send(request); {
		case err == nil:
			tr.entries[instance] = append(tr.entries[instance], name)
		case strings.Contains(err.Error(), "no space left"):
			tr.refused.Add(1)
		case ctx.Err() == nil:
			tr.unanswered.Add(1)
			t.Logf("at %s: %v", time.Now().Format(time.StampMilli), err)
		}
	})
	return tr
}

// expectNothingLost reads back every acknowledged write. All the instances must be running.
func (tr *traffic) expectNothingLost(t *testing.T, ns *cluster.Namespace) {
	t.Helper()
	tr.stop()
	var objects corev1.ConfigMapList
	check(t, ns.Client().List(t.Context(), &objects))
	lost := sets.New(tr.objects...)
	for _, object := range objects.Items {
		if object.Data["content"] == objectContent(object.Name) {
			lost.Delete(object.Name)
		}
	}
	if lost.Len() > 0 {
		t.Errorf("the API lost %v", sets.List(lost))
	}
	entries := 0
	for instance, acknowledged := range tr.entries {
		stored, err := cluster.Fetch(t.Context(), ns.AwaitPod(instance, cluster.Ready).Status.PodIP, 8080, "/files/data/entries")
		check(t, err)
		if lost := sets.New(acknowledged...).Delete(strings.Fields(stored)...); lost.Len() > 0 {
			t.Errorf("%s lost %v", instance, sets.List(lost))
		}
		entries += len(acknowledged)
	}
	if len(tr.objects) == 0 || len(tr.entries) < fewest {
		t.Errorf("too little was written to tell: %d objects, and entries in %d instances", len(tr.objects), len(tr.entries))
	}
	t.Logf("read back %d objects and %d entries; %d more entries were refused for want of space, and %d not answered",
		len(tr.objects), entries, tr.refused.Load(), tr.unanswered.Load())
}
