package image

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"golang.org/x/net/http/httpguts"
)

// hostSettings are those of a [host."URL"] table, and at the top of the file those of the server.
type hostSettings struct {
	Capabilities []string             `toml:"capabilities"`
	CA           oneOrMore            `toml:"ca"`
	Client       clientPairs          `toml:"client"`
	SkipVerify   bool                 `toml:"skip_verify"`
	Header       map[string]oneOrMore `toml:"header"`
	OverridePath bool                 `toml:"override_path"`
	DialTimeout  string               `toml:"dial_timeout"`
}

// settingForms shows each key in use.
var settingForms = map[string]string{
	"server":        `server = "https://registry.example"`,
	"host":          `[host."https://mirror.example"], with the quotes`,
	"capabilities":  `capabilities = ["pull", "resolve"]`,
	"ca":            `ca = "ca.crt"`,
	"client":        `client = [["client.cert", "client.key"]]`,
	"skip_verify":   `skip_verify = true`,
	"header":        `[header], or [host."URL".header], and below it X-Name = "value"`,
	"override_path": `override_path = true`,
	"dial_timeout":  `dial_timeout = "5s"`,
}

func misshapen(key string) error { return fmt.Errorf("write %s as %s", key, settingForms[key]) }

// parseHosts returns the hosts of a hosts.toml in their order, and then its server, which defaults to own.
// Errors reach the status of pods, and so quote no value: a header may hold a password.
func parseHosts(text string, own endpoint) ([]endpoint, error) {
	var file struct {
		hostSettings
		Server string                  `toml:"server"`
		Hosts  map[string]hostSettings `toml:"host"`
	}
	var syntax struct{}
	meta, err := toml.Decode(text, &syntax)
	if invalid, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf(`line %d is not valid TOML, or repeats a key: use plain spaces and line ends, and put each string in straight quotes, as in [host."https://mirror.example"] and ca = "ca.crt"`, invalid.Position.Line)
	} else if err != nil {
		return nil, errors.New("it is not valid TOML")
	}
	var order []string
	for _, key := range meta.Keys() {
		if err := checkKey(key, meta.Type(key...)); err != nil {
			return nil, err
		}
		if len(key) > 1 && key[0] == "host" && !slices.Contains(order, key[1]) {
			order = append(order, key[1])
		}
	}
	if _, err := toml.Decode(text, &file); err != nil {
		return nil, fmt.Errorf("a list holds something other than strings: write %s, or %s", settingForms["capabilities"], settingForms["client"])
	}

	var endpoints []endpoint
	for i, address := range order {
		if address == "" {
			return nil, misshapen("host")
		}
		e, err := file.Hosts[address].endpoint(address, own)
		if err != nil {
			return nil, fmt.Errorf("host %d: %w", i+1, err)
		}
		endpoints = append(endpoints, e)
	}
	server, err := file.endpoint(file.Server, own)
	if err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}
	return append(endpoints, server), nil
}

// checkKey refuses what containerd would ignore, since a misspelt mirror would then be passed over in silence.
func checkKey(key toml.Key, kind string) error {
	setting := key
	if key[0] == "host" {
		if len(key) <= 2 {
			if kind != "Hash" {
				return misshapen("host")
			}
			return nil
		}
		setting = key[2:]
	}
	name, kinds := strings.ToLower(setting[0]), []string{"String"}
	switch {
	case name == "server" && len(key) > 1:
		return errors.New("server is inside a table: move it to the top of the file")
	case settingForms[name] == "", name == "host":
		return fmt.Errorf("there is no setting %q: use server, capabilities, ca, client, skip_verify, header, override_path or dial_timeout, and name a mirror as %s", setting[0], settingForms["host"])
	case len(setting) > 2, len(setting) == 2 && name != "header":
		return misshapen(name)
	case len(setting) == 2, name == "ca", name == "client":
		kinds = append(kinds, "Array")
	case name == "header":
		kinds = []string{"Hash"}
	case name == "capabilities":
		kinds = []string{"Array"}
	case name == "skip_verify", name == "override_path":
		kinds = []string{"Bool"}
	}
	if !slices.Contains(kinds, kind) {
		return misshapen(name)
	}
	return nil
}

// endpoint applies the settings to an address, or to own if there is none.
func (h hostSettings) endpoint(address string, own endpoint) (e endpoint, err error) {
	e = own
	if address != "" {
		if e.scheme, e.host, e.path, err = parseAddress(address, h.OverridePath); err != nil {
			return e, err
		}
	}
	if len(h.Capabilities) > 0 {
		e.pulls, e.resolves = false, false
	}
	for _, capability := range h.Capabilities {
		switch strings.ToLower(capability) {
		case "pull":
			e.pulls = true
		case "resolve":
			e.resolves = true
		case "push", "referrers":
		default:
			return e, fmt.Errorf("there is no capability %q: write %s", capability, settingForms["capabilities"])
		}
	}
	if h.DialTimeout != "" {
		if e.dialTimeout, err = time.ParseDuration(h.DialTimeout); err != nil || e.dialTimeout < 0 {
			return e, misshapen("dial_timeout")
		}
	}
	e.header = http.Header{}
	for name, values := range h.Header {
		for _, value := range values {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return e, errors.New("a header has a space or a colon in its name, or a line break in its value: remove it")
			}
			e.header.Add(name, value)
		}
	}
	if e.tls, err = (tlsFiles{authorities: h.CA, clients: h.Client, skipVerify: h.SkipVerify}).load(filepath.Dir(own.configuredIn)); err != nil {
		return e, err
	}
	// As containerd does, take settings for TLS to mean that it is worth a try.
	if e.scheme == "http" && e.tls != nil {
		e.scheme = eitherScheme
	}
	return e, nil
}

func parseAddress(address string, overridePath bool) (scheme, host, root string, err error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	switch {
	case err == nil && u.User != nil:
		return "", "", "", errors.New("its URL holds a login: remove that, and give pods a pull secret for this host, or set the header Authorization")
	case err != nil, u.Scheme != "https" && u.Scheme != "http", u.Hostname() == "", u.RawQuery != "":
		return "", "", "", errors.New("its URL is not valid: write it as https://HOST[:PORT][/PATH], or with http://")
	}
	root = strings.TrimSuffix(path.Join("/", u.Path), "/")
	if !overridePath && !strings.HasSuffix(root, apiRoot) {
		root += apiRoot
	}
	return u.Scheme, u.Host, root, nil
}

// oneOrMore is a string or a list of strings.
type oneOrMore []string

func (l *oneOrMore) UnmarshalTOML(value any) error {
	for _, item := range asList(value) {
		text, ok := item.(string)
		if !ok {
			return errors.New("not a string")
		}
		*l = append(*l, text)
	}
	return nil
}

// clientPairs is one file or a list, of which each item is a file or a certificate's and a key's.
type clientPairs [][2]string

func (p *clientPairs) UnmarshalTOML(value any) error {
	for _, item := range asList(value) {
		var files oneOrMore
		if err := files.UnmarshalTOML(item); err != nil || len(files) == 0 || len(files) > 2 {
			return errors.New("not a file or a pair")
		}
		*p = append(*p, [2]string{files[0], cmp.Or(files[len(files)-1], files[0])})
	}
	return nil
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
