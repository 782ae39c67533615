// Package apply is `kubectl apply` in two steps: reading files, which needs no server, and sending them.
package apply

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/tools/clientcmd"
	kubectlapply "k8s.io/kubectl/pkg/cmd/apply"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"github.com/podstead/podstead/internal/shared/admission"
)

const (
	// kindTimeout is how long to wait for a kind that an earlier object may have defined.
	kindTimeout = 5 * time.Second
	// admissionTimeout lets the pod of a webhook start.
	admissionTimeout = time.Minute
)

// An Object is one object from a file.
type Object struct {
	Source string
	Kind   schema.GroupVersionKind
	JSON   []byte
}

// Send applies objects in order, and tells out what became of each.
func Send(ctx context.Context, config clientcmd.ClientConfig, objects []Object, out io.Writer) error {
	if len(objects) == 0 {
		return nil
	}
	clients, err := newClients(config, out)
	if err != nil {
		return err
	}
	factory := cmdutil.NewFactory(clients)
	flags := kubectlapply.NewApplyFlags(genericiooptions.IOStreams{Out: out, ErrOut: out})
	command := &cobra.Command{}
	flags.AddFlags(command)
	// kubectl insists on a file name, but does not read it once it is given objects.
	if err := command.Flags().Set("filename", "-"); err != nil {
		return err
	}
	options, err := flags.ToOptions(factory, command, "kubectl", nil)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if err := awaitKind(ctx, clients.mapper, object.Kind); err != nil {
			return fmt.Errorf("-f %s: %w", object.Source, err)
		}
		// Applying changes the objects that it is given, so each try reads them again.
		if err := awaitAdmission(ctx, func() error {
			infos, err := factory.NewBuilder().Unstructured().NamespaceParam(options.Namespace).DefaultNamespace().
				Stream(bytes.NewReader(object.JSON), object.Source).Do().Infos()
			if err != nil {
				return err
			}
			options.SetObjects(infos)
			return options.Run()
		}); err != nil {
			return fmt.Errorf("-f %s: %w", object.Source, err)
		}
	}
	return nil
}

func awaitAdmission(ctx context.Context, send func() error) error {
	var err error
	interrupted := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, admissionTimeout, true, func(context.Context) (bool, error) {
		err = send()
		return !admission.Unavailable(err), nil
	})
	return cmp.Or(err, interrupted)
}

func awaitKind(ctx context.Context, mapper meta.ResettableRESTMapper, kind schema.GroupVersionKind) error {
	var err error
	interrupted := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, kindTimeout, true, func(context.Context) (bool, error) {
		if _, err = mapper.RESTMapping(kind.GroupKind(), kind.Version); err != nil {
			mapper.Reset()
		}
		return err == nil, nil
	})
	return cmp.Or(err, interrupted, ctx.Err())
}
