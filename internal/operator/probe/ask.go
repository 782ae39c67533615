package probe

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/go-logr/logr"

	"github.com/podstead/podstead/internal/operator/command"
	"github.com/podstead/podstead/internal/workload/plan"
)

// client uses no proxy and follows no redirect, so that a request goes to the pod's address and nowhere else.
var client = &http.Client{
	Transport: &http.Transport{
		// As a kubelet does. No certificate names a pod's address, and the request holds no secret.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		// An address passes from pod to pod.
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: 64 << 10,
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Asker returns a Prober's Ask.
func Asker(executor command.Executor) func(context.Context, plan.Probe) (plan.Result, string) {
	return func(ctx context.Context, probe plan.Probe) (plan.Result, string) {
		if probe.URL != "" {
			return get(ctx, probe)
		}
		// client-go logs three errors for each exec that is cancelled, as one is whenever a pod's role changes.
		ctx = logr.NewContext(ctx, logr.Discard())
		switch state, detail := command.Judge(executor.Exec(ctx, probe.Of, probe.Container, probe.Argv, nil, io.Discard)); state {
		case plan.CommandSucceeded:
			return plan.Yes, ""
		case plan.CommandFailed:
			return plan.No, ""
		default:
			return plan.Unknown, detail
		}
	}
}

func get(ctx context.Context, probe plan.Probe) (plan.Result, string) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, probe.URL, nil)
	if err != nil || request.URL.Hostname() == "" {
		return plan.Unknown, "has no address to go to"
	}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return plan.Unknown, fmt.Sprintf("got no answer: %v", failed.Err)
	} else if err != nil {
		// The error would quote what the server sent.
		return plan.Unknown, "got no valid HTTP response"
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return plan.Yes, ""
	}
	return plan.No, ""
}
