package simulation

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// writer is the operator's client. A method that it lacks panics.
type writer struct {
	unimplemented
	reader
	o *operator
}

type unimplemented struct{ client.Client }

// send puts the reply in the object, as a real client does.
func (c writer) send(verb string, object client.Object, do func() (model.Object, error)) error {
	var reply model.Object
	err := c.o.write(verb, object, func() (err error) {
		reply, err = do()
		return err
	})
	if err == nil {
		overwrite(object, reply)
	}
	return err
}

func (c writer) Create(_ context.Context, object client.Object, options ...client.CreateOption) error {
	how := model.Options{DryRun: len((&client.CreateOptions{}).ApplyOptions(options).DryRun) > 0}
	return c.send(verb("create", how), object, func() (model.Object, error) { return c.o.w.Create(object.DeepCopyObject().(model.Object), how) })
}

func (c writer) Delete(_ context.Context, object client.Object, options ...client.DeleteOption) error {
	asked := (&client.DeleteOptions{}).ApplyOptions(options)
	how := model.Options{DryRun: len(asked.DryRun) > 0, Force: ptr.Deref(asked.GracePeriodSeconds, 1) == 0}
	return c.o.write(verb("delete", how), object, func() error {
		return c.o.w.Delete(object, ptr.Deref(asked.Preconditions, metav1.Preconditions{}), how)
	})
}

func (c writer) Patch(_ context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	return c.patch(object, patch, model.Options{DryRun: len((&client.PatchOptions{}).ApplyOptions(options).DryRun) > 0})
}

func (c writer) patch(object client.Object, patch client.Patch, how model.Options) error {
	data, err := patch.Data(object)
	if err != nil {
		return err
	}
	return c.send(verb("patch", how), object, func() (model.Object, error) { return c.o.w.Patch(object, patch.Type(), data, how) })
}

func verb(name string, how model.Options) string {
	if how.Subresource != "" {
		name += " " + how.Subresource + " of"
	}
	if how.DryRun {
		return "dry-run " + name
	}
	return name
}

func (c writer) Status() client.SubResourceWriter { return c.SubResource("status") }

func (c writer) SubResource(name string) client.SubResourceClient {
	return subresource{writer: c, name: name}
}

type subresource struct {
	client.SubResourceClient
	writer writer
	name   string
}

func (s subresource) Patch(_ context.Context, object client.Object, patch client.Patch, options ...client.SubResourcePatchOption) error {
	return s.writer.patch(object, patch, model.Options{Subresource: s.name, DryRun: len((&client.SubResourcePatchOptions{}).ApplyOptions(options).DryRun) > 0})
}

// Update sends the status through JSON, where a time loses its fractions of a second.
func (s subresource) Update(_ context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	sent := object.DeepCopyObject().(model.Object)
	status := reflect.ValueOf(sent).Elem().FieldByName("Status")
	text := must(json.Marshal(status.Interface()))
	status.SetZero()
	if err := json.Unmarshal(text, status.Addr().Interface()); err != nil {
		return err
	}
	how := model.Options{Subresource: s.name}
	return s.writer.send(verb("update", how), object, func() (model.Object, error) { return s.writer.o.w.Update(sent, how) })
}

// Create issues a token. It says whom it is for: each ServiceAccount is named after the container that is granted it.
func (s subresource) Create(_ context.Context, account, body client.Object, _ ...client.SubResourceCreateOption) error {
	w, request := s.writer.o.w, body.(*authenticationv1.TokenRequest)
	return s.writer.o.write("get a token of", account, func() error {
		bound := model.Find[corev1.Secret](w.Objects, namespace, request.Spec.BoundObjectRef.Name)
		if bound == nil || bound.UID != request.Spec.BoundObjectRef.UID {
			return model.NotFound("Secret", request.Spec.BoundObjectRef.Name)
		}
		expires := w.now.Add(time.Duration(*request.Spec.ExpirationSeconds) * time.Second)
		request.Status.Token = fmt.Sprintf("%s %s %d %s", account.GetName(), bound.Labels[v1alpha1.LabelInstance], expires.Unix(), bound.UID)
		return nil
	})
}

// pods belongs to one process of the operator.
type pods struct {
	o       *operator
	process int
}

func (p pods) Evict(_ context.Context, pod metav1.Object, dryRun bool) error {
	how := model.Options{DryRun: dryRun}
	return p.o.write(verb("evict", how), pod.(model.Object), func() error { return p.o.w.Evict(pod.GetNamespace(), pod.GetName(), pod.GetUID(), how) })
}

// Exec takes no time, unless the command hangs.
func (p pods) Exec(ctx context.Context, pod metav1.Object, container string, argv []string, stdin io.Reader, stdout io.Writer) error {
	w := p.o.w
	p.o.lastWrite, p.o.content = w.now, false
	if ctx.Err() != nil || w.inChaos && w.chance(p.o.faultRate/4) {
		w.say("cannot run %v in %s of %s", argv, container, pod.GetName())
		return errUnavailable
	}
	w.say("runs %v in %s of %s", argv, container, pod.GetName())
	if argv[0] == model.DatabaseTool {
		var input []byte
		if stdin != nil {
			input = must(io.ReadAll(stdin))
		}
		return w.database.exec(p.process, pod.GetName(), container, argv[1:], input)
	}
	if err := p.o.commands.await(p.process, pod, container, argv); err != nil {
		return err
	}
	output, err := w.Exec(pod.GetNamespace(), pod.GetName(), container, argv)
	must(stdout.Write(output))
	return err
}
