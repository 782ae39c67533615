//go:build linux

package fakezones

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Config is a zone's configuration.
type Config struct {
	Brand, Path, IPType, BootArgs string
	AutoBoot                      bool
	// Controls holds the limit of each rctl, whether it was set by name or through an alias.
	Controls map[string]uint64
	Net      *Net
	Mounts   []Mount
}

// Net is a net resource.
type Net struct{ Physical, AllowedAddress, Router string }

// Mount is an fs resource.
type Mount struct {
	Dir, Special string
	Options      []string
}

// ValidZoneName applies the rules of zonecfg(8).
func ValidZoneName(name string) bool {
	return regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}$`).MatchString(name) && name != "global" && !strings.HasPrefix(name, "SUNW")
}

func zonecfg(s *State, args []string) error {
	if len(args) < 3 || args[0] != "-z" || !ValidZoneName(args[1]) {
		return errUsage
	}
	name, zone := args[1], s.Zones[args[1]]
	if _, ok := match(args[2:], "delete", "-F"); ok {
		// The real one would leave an installed zone's files behind, which is never wanted.
		if zone == nil || zone.State != "configured" {
			return fmt.Errorf("%s: no such zone, or it is still installed", name)
		}
		delete(s.Zones, name)
		return nil
	}
	file, ok := match(args[2:], "-f", "")
	if !ok {
		return errUsage
	}
	if info, err := os.Stat(file[0]); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", file[0])
	}
	text, err := os.ReadFile(file[0])
	if err != nil {
		return err
	}
	if zone != nil {
		return fmt.Errorf("zone %s already exists", name)
	}
	config, err := Configure(string(text))
	if config != nil {
		s.Zones[name] = &Zone{Config: *config, State: "configured"}
	}
	return err
}

// Configure runs a script for a new zone up to its first error. As zonecfg does on leaving, it
// then commits what it has, if that is complete: so it may return both a Config and an error.
func Configure(script string) (*Config, error) {
	commands, err := Lex(script)
	var e editor
	for _, command := range commands {
		if failed := e.apply(command); failed != nil {
			err = failed
			break
		}
	}
	if e.scope != "" && err == nil {
		err = fmt.Errorf("resource %s was not ended", e.scope)
	}
	if incomplete := e.verify(); incomplete != nil {
		return nil, errors.Join(err, incomplete)
	}
	return e.config, err
}

type editor struct {
	config *Config
	// scope is the resource being added, and properties and options are its own.
	scope      string
	properties map[string]string
	options    []string
}

// scopes lists the properties that each resource takes.
var scopes = map[string][]string{
	"fs": {"dir", "special", "type"}, "net": {"physical", "allowed-address", "defrouter"}, "rctl": {"name"},
	"capped-cpu": {"ncpus"}, "capped-memory": {"physical", "swap"},
}

func (e *editor) apply(command []Token) error {
	form, values := shape(command)
	words := strings.Fields(form)
	isSet := len(words) == 4 && form == "set "+words[1]+" = ?"
	switch {
	case e.config == nil && form == "create ?" && values[0] == "-b":
		e.config = &Config{IPType: "shared", Controls: map[string]uint64{}}
	case e.config == nil:
		return errors.New("no such zone configured")
	case e.scope == "" && (form == "verify" || form == "commit"):
		return e.verify()
	case e.scope == "" && isSet:
		return e.setGlobal(words[1], values[0])
	case e.scope == "" && form == "add capped-memory" && e.hasMemoryControl():
		return errors.New("capped-memory or a related control exists")
	case e.scope == "" && len(words) == 2 && words[0] == "add" && scopes[words[1]] != nil:
		e.scope, e.properties, e.options = words[1], map[string]string{}, nil
	case isSet && slices.Contains(scopes[e.scope], words[1]):
		// What is too long is cut without a word.
		e.properties[words[1]] = values[0][:min(len(values[0]), 1023)]
	case e.scope == "fs" && form == "add options ?":
		e.options = append(e.options, values[0])
	case e.scope == "rctl" && form == "add value ( priv = ? , limit = ? , action = ? )":
		e.options = values
	case e.scope != "" && form == "end":
		if err := e.end(); err != nil {
			return fmt.Errorf("%s: %w", e.scope, err)
		}
		e.scope = ""
	default:
		return syntaxError(command)
	}
	return nil
}

func (e *editor) hasMemoryControl() bool {
	return slices.ContainsFunc([]string{"zone.max-swap", "zone.max-physical-memory", "zone.max-locked-memory"}, func(name string) bool {
		_, set := e.config.Controls[name]
		return set
	})
}

func (e *editor) setGlobal(property, value string) error {
	switch c := e.config; {
	case property == "brand" && value == "illumos":
		c.Brand = value
	case property == "zonepath" && path.IsAbs(value):
		c.Path = value
	case property == "bootargs" && len(value) < 256:
		c.BootArgs = value
	case property == "autoboot" && (value == "true" || value == "false"):
		c.AutoBoot = value == "true"
	case property == "ip-type" && (value == "shared" || value == "exclusive"):
		c.IPType = value
	case property == "cpu-shares":
		shares, err := strconv.ParseUint(value, 10, 16)
		return errors.Join(err, e.control("zone.cpu-shares", shares))
	default:
		return fmt.Errorf("%s cannot be %q", property, value)
	}
	return nil
}

func (e *editor) control(name string, limit uint64) error {
	if _, twice := e.config.Controls[name]; twice {
		return fmt.Errorf("%s is set twice", name)
	}
	e.config.Controls[name] = limit
	return nil
}

func (e *editor) end() error {
	switch p := e.properties; e.scope {
	case "fs":
		taken := slices.ContainsFunc(e.config.Mounts, func(m Mount) bool { return m.Dir == p["dir"] })
		unknown := slices.ContainsFunc(e.options, func(o string) bool { return o != "ro" && o != "nodevices" })
		if !path.IsAbs(p["dir"]) || p["special"] == "" || p["type"] != "lofs" || taken || unknown {
			return fmt.Errorf("invalid resource %v %v", p, e.options)
		}
		e.config.Mounts = append(e.config.Mounts, Mount{Dir: p["dir"], Special: p["special"], Options: e.options})
		return nil
	case "net":
		address, addressErr := netip.ParsePrefix(p["allowed-address"])
		router, routerErr := netip.ParseAddr(p["defrouter"])
		if addressErr != nil || routerErr != nil || !address.Contains(router) || !ValidLinkName(p["physical"]) || e.config.Net != nil {
			return fmt.Errorf("invalid resource %v", p)
		}
		e.config.Net = &Net{Physical: p["physical"], AllowedAddress: p["allowed-address"], Router: p["defrouter"]}
		return nil
	case "rctl":
		known := slices.Contains([]string{"zone.cpu-cap", "zone.max-swap", "zone.max-lwps", "zone.max-processes", "zone.max-locked-memory"}, p["name"])
		if !known || len(e.options) == 0 || e.options[0] != "privileged" || e.options[2] != "deny" {
			return fmt.Errorf("invalid resource %v %v", p, e.options)
		}
		limit, err := strconv.ParseUint(e.options[1], 10, 64)
		return errors.Join(err, e.control(p["name"], limit))
	case "capped-cpu":
		ncpus, err := strconv.ParseFloat(p["ncpus"], 32)
		return errors.Join(err, e.control("zone.cpu-cap", uint64(float32(ncpus)*100)))
	}
	return errors.Join(e.capMemory("physical", "zone.max-physical-memory", 1<<20), e.capMemory("swap", "zone.max-swap", 50<<20))
}

func (e *editor) capMemory(property, control string, least uint64) error {
	value, set := e.properties[property]
	if !set {
		return nil
	}
	parts := regexp.MustCompile(`^(\d+)([KMGT]?)$`).FindStringSubmatch(strings.ToUpper(value))
	if parts == nil {
		return fmt.Errorf("%s: %q is not a size", property, value)
	}
	size, err := strconv.ParseUint(parts[1], 10, 64)
	if size <<= 10 * strings.Index(" KMGT", parts[2]); err != nil || size < least {
		return fmt.Errorf("%s must be at least %d", property, least)
	}
	return e.control(control, size)
}

func (e *editor) verify() error {
	switch c := e.config; {
	case c == nil || c.Path == "" || c.Brand == "":
		return errors.New("the zone needs a brand and a zonepath")
	case c.Net != nil && c.IPType != "exclusive":
		return errors.New("allowed-address needs an exclusive IP stack")
	}
	return nil
}
