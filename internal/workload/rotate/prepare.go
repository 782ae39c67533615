package rotate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
)

// Prepare keeps the Secrets from which the grants with rotation.prepare get their content. A new value reaches one only once the command has succeeded for it.
func Prepare(s *observe.State) (out plan.Output) {
	if s.SpecInvalid() || s.Restore.UnderWay {
		return out
	}
	for _, granted := range s.PreparedGrants() {
		ref, key := grant.SourceOf(granted), string(granted.Prepare().Key)
		source, exists := s.Sources[ref]
		value, hasKey := source.Data[key]
		switch stored := s.Secret[granted.PreparedName(s.Workload.Name)]; {
		case !exists:
		case !hasKey:
			out.Report(plan.Degraded, v1alpha1.ReasonGrantUnavailable, "rotation.prepare of grant %s of container %s needs the key %s, which %s lacks", granted.Name, granted.Container, key, ref)
		case stored == nil:
			secret := render.PreparedSecret(s.Workload, granted)
			if known, held := s.Resolver.Prepared[grant.PreparedFor{Grant: granted.ID(), Source: ref}]; held {
				source = known
			} else if render.IsRestored(s.Workload) {
				// The database comes back with the value that it had when it was backed up.
				metav1.SetMetaDataAnnotation(&secret.ObjectMeta, record.Preparing, "true")
			}
			out.Do(plan.Step{Verb: plan.Create, Object: withContent(s, secret, source)})
		case stored.Annotations[record.Preparing] != "" || !bytes.Equal(stored.Data[key], value):
			out.Append(prepare(s, granted, stored, source))
		case !s.Owns(stored) || len(grant.ChangedKeys(stored.Data, source.Data)) > 0:
			out.Add(release(s, stored, source, nil))
		}
	}
	return out
}

func prepare(s *observe.State, granted render.Granted, stored *corev1.Secret, source grant.Source) (out plan.Output) {
	subject := fmt.Sprintf("rotation.prepare of grant %s of container %s", granted.Name, granted.Container)
	// The database must not have a password for days before the restarts that bring it to the instances.
	if opens := render.NextWindow(s.Policy.Windows, s.Now); stored.Annotations[record.Preparing] == "" && granted.Interrupts() && !s.Clock.Reached(opens) {
		out.Report(plan.Held, v1alpha1.ReasonWaitingForWindow, "%s waits for the window of rollout.windows that opens at %s", subject, opens.Format(time.RFC3339))
		return out
	}
	in, value := replication.Runner(s, ""), source.Data[string(granted.Prepare().Key)]
	// Where no content waits for it, as after a restore, an instance that is down is the better thing to report.
	if in != nil || s.Unavailable == 0 || !bytes.Equal(stored.Data[string(granted.Prepare().Key)], value) {
		out.Report(plan.Working, v1alpha1.ReasonRotating, "%s must succeed before any instance gets the new content", subject)
	}
	if in == nil {
		return out
	}
	// If the source is changed back before the result is stored, this has the old value prepared for again.
	if stored.Annotations[record.Preparing] == "" {
		noted := stored.DeepCopy()
		metav1.SetMetaDataAnnotation(&noted.ObjectMeta, record.Preparing, "true")
		out.Do(plan.Step{Verb: plan.Patch, Base: stored, Object: noted})
		return out
	}
	purpose := fmt.Sprintf("prepare %s %s %d %x", granted.ID(), stored.ResourceVersion, source.Changed[string(granted.Prepare().Key)].UnixNano(), sha256.Sum256(value))
	command := replication.NewCommand(s, in, v1alpha1.MainContainer, purpose, plan.Program{Argv: render.Expand(granted.Prepare().Command, nil), Stdin: value})
	if i := slices.IndexFunc(s.Commands[in.UID], func(run plan.CommandRun) bool { return run.CommandID == command.CommandID }); i >= 0 {
		command.Attempt = s.Commands[in.UID][i].Attempt
	}

	result, busy := s.ResultOf(command)
	switch {
	case result == nil && !busy:
		out.Add(replication.Start(in, command))
	case result == nil && command.Attempt == 0:
	case result != nil && result.State == plan.CommandSucceeded:
		out.Add(release(s, stored, source, plan.Notef("Prepared", "In %s, %s succeeded", in.Name, subject)))
	default:
		detail := "keeps failing"
		if result != nil {
			detail = result.Detail
		}
		for _, severity := range []plan.Severity{plan.Degraded, plan.Waiting} {
			out.Report(severity, v1alpha1.ReasonRotationFailing, "in %s, %s %s, so the instances keep the old content; it is tried again", in.Name, subject, detail)
		}
		if command.Attempt++; !busy && s.Clock.Reached(replication.RetryAt(result.Ended, command.Attempt)) {
			out.Add(replication.Start(in, command))
		}
	}
	return out
}

func release(s *observe.State, stored *corev1.Secret, source grant.Source, event *plan.Note) *plan.Task {
	updated := withContent(s, stored.DeepCopy(), source)
	delete(updated.Annotations, record.Preparing)
	return &plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: stored, Object: updated}}, NeedsFreshRead: s.Adopt(updated), Event: event}
}

func withContent(s *observe.State, secret *corev1.Secret, source grant.Source) *corev1.Secret {
	secret.Data = maps.Clone(source.Data)
	record.SetVersion(secret, record.ContentVersion{Written: nextVersion(s, secret)})
	return secret
}
