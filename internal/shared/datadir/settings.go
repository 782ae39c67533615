package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
)

// Settings are the choices that stored objects depend on, so that the first start to make one fixes it.
// A zero field is a choice not made.
type Settings struct {
	// ServiceCIDR holds the address of every Service.
	ServiceCIDR netip.Prefix `json:"serviceCIDR,omitzero"`
	// PodCIDR is the range that the node last ran with. Unlike the others, it may be changed.
	PodCIDR netip.Prefix `json:"podCIDR,omitzero"`
	// NodeName is what pods and volumes are bound to, whatever the host is later called.
	NodeName string `json:"nodeName,omitzero"`
}

func (d Dir) settingsFile() string { return d.join(settingsFile) }

// Settings returns what earlier starts have fixed. It is an error if the user has asked for something else.
func (d Dir) Settings(asked Settings) (Settings, error) {
	var fixed Settings
	content, err := os.ReadFile(d.settingsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return fixed, nil
	}
	if err != nil {
		return fixed, err
	}
	if err := json.Unmarshal(content, &fixed); err != nil {
		return fixed, fmt.Errorf("%s: %w", d.settingsFile(), err)
	}
	return fixed, errors.Join(
		unchanged("--service-cidr", fixed.ServiceCIDR, asked.ServiceCIDR),
		unchanged("--node-name", fixed.NodeName, asked.NodeName))
}

func unchanged[T comparable](flag string, fixed, asked T) error {
	var unset T
	if fixed == unset || asked == unset || fixed == asked {
		return nil
	}
	return fmt.Errorf("%s: this data directory's objects depend on %v, so it cannot become %v: leave the flag out, or use a new directory", flag, fixed, asked)
}

// SaveSettings records settings for later starts.
func (d Dir) SaveSettings(settings Settings) error {
	content, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return WriteFile(d.settingsFile(), append(content, '\n'))
}
