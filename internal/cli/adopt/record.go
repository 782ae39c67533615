package adopt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// recordSuffix follows the StatefulSet's name in that of the ConfigMap that lasts as long as the adoption.
const recordSuffix = ".podstead-adoption"

// The ConfigMap's keys. A later release may be the one to read them, so they never change.
const (
	planKey     = "plan.json"
	setKey      = "statefulset.yaml"
	servicesKey = "services.yaml"
	budgetKey   = "budget.yaml"
	// undoKey holds the leftovers, and is there once an undo has begun.
	undoKey = "undo.json"
)

var errUndoing = errors.New("its adoption is being undone; finish that with --undo")

// record is what the ConfigMap holds. Its plan is nil if no adoption is under way.
type record struct {
	plan      *Plan
	manifests map[string]string
	undoing   bool
	leftovers leftovers
}

// leftovers are what the Workload made, other than pods and claims. They are noted while it is still their owner.
type leftovers struct {
	Services  []Reference `json:"services,omitempty"`
	Budgets   []Reference `json:"budgets,omitempty"`
	Secrets   []Reference `json:"secrets,omitempty"`
	Revisions []Reference `json:"revisions,omitempty"`
}

func (n namespace) readRecord(ctx context.Context, name string) (record, error) {
	stored := &corev1.ConfigMap{}
	if found, err := n.find(ctx, name+recordSuffix, stored); !found {
		return record{}, err
	}
	return parseRecord(stored, name)
}

func parseRecord(stored *corev1.ConfigMap, name string) (record, error) {
	r := record{plan: &Plan{}, manifests: stored.Data}
	err := json.Unmarshal([]byte(stored.Data[planKey]), r.plan)
	if text, undoing := stored.Data[undoKey]; undoing {
		r.undoing, err = true, errors.Join(err, json.Unmarshal([]byte(text), &r.leftovers))
	}
	if err != nil || r.plan.Workload == nil || r.plan.Workload.Name != name {
		return record{}, errors.Join(fmt.Errorf("ConfigMap %s does not hold the plan of this adoption; if the StatefulSet still stands, delete the ConfigMap", stored.Name), err)
	}
	return r, nil
}

func (n namespace) removeRecord(ctx context.Context, name string) error {
	stored := &corev1.ConfigMap{}
	if found, err := n.find(ctx, name+recordSuffix, stored); !found {
		return err
	}
	return n.remove(ctx, Reference{stored.Name, stored.UID}, stored)
}

func (a *Adoption) storePlan(ctx context.Context) error {
	text, err := json.Marshal(a.Plan)
	if err != nil {
		return err
	}
	name, data := a.Workload.Name+recordSuffix, map[string]string{planKey: string(text)}
	maps.Copy(data, a.manifests)
	if found, err := a.find(ctx, name, &corev1.ConfigMap{}); err != nil {
		return err
	} else if found {
		return edit(ctx, a.namespace, name, func(stored *corev1.ConfigMap) { stored.Data = data })
	}
	return a.client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data})
}

// stillWanted stops an adoption that was left running when its undo began.
func (a *Adoption) stillWanted(ctx context.Context) error {
	r, err := a.readRecord(ctx, a.Workload.Name)
	switch {
	case r.undoing:
		return errUndoing
	case r.plan == nil && err == nil:
		return errors.New("another run has ended or undone the adoption")
	}
	return err
}
