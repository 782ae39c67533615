package starter

import (
	"context"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/poddir"
	"github.com/podstead/podstead/internal/node/podenv"
	"github.com/podstead/podstead/internal/node/runtime"
)

// StartSandbox makes the pod's sandbox, unless it is ready already, and writes the files that
// its containers share. It fills in spec's Hostname and Root.
func (s *Starter) StartSandbox(ctx context.Context, spec runtime.SandboxSpec, ready bool) (err error) {
	if !ready && s.Runtime.Features().Zone {
		spec.Root, err = s.makeRoot(ctx, spec.Pod)
	}
	if err == nil {
		err = s.makeSandbox(ctx, spec)
	}
	// A failed pull keeps its own reason, and with it its back-off.
	if _, explained := plan.ReasonOf(err); !explained && err != nil {
		return plan.WithReason(events.FailedCreatePodSandBox, err)
	}
	return err
}

func (s *Starter) makeSandbox(ctx context.Context, spec runtime.SandboxSpec) (err error) {
	pod := spec.Pod
	if spec.Hostname, err = podenv.Hostname(pod, s.ClusterDomain); err != nil {
		return err
	}
	var nodeResolvConf, nodeHosts []byte
	if s.ResolvConf != "" {
		if nodeResolvConf, err = os.ReadFile(s.ResolvConf); err != nil {
			return fmt.Errorf("reading the host's resolvers: %w", err)
		}
	}
	if pod.Spec.HostNetwork {
		if nodeHosts, err = os.ReadFile(etcHosts); err != nil {
			return err
		}
	}
	done := s.Busy()
	sandbox, err := s.Runtime.EnsureSandbox(context.WithoutCancel(ctx), spec)
	done()
	if err != nil {
		return err
	}
	if err := poddir.Write(s.dir(pod).Hosts(), podenv.Hosts(pod, sandbox.IP.String(), s.ClusterDomain, string(nodeHosts)), 0o644); err != nil {
		return err
	}
	resolvConf, warnings := podenv.ResolvConf(pod, s.ClusterDNS, s.ClusterDomain, string(nodeResolvConf))
	for _, warning := range warnings {
		s.Events.Record(pod, nil, corev1.EventTypeWarning, warning.Reason, warning.Message)
	}
	return poddir.Write(s.dir(pod).ResolvConf(), resolvConf, 0o644)
}
