package dnsserver

import (
	"iter"
	"net/netip"
	"slices"
)

// Service is what DNS knows of a Service and its EndpointSlices.
type Service struct {
	Namespace, Name string
	ExternalName    string       `json:",omitempty"`
	Headless        bool         `json:",omitempty"`
	ClusterIPs      []netip.Addr `json:",omitempty"`
	Ports           []Port       `json:",omitempty"`
	// Endpoints are only those that DNS may hand out.
	Endpoints []Endpoint `json:",omitempty"`
}

// An Endpoint is an address behind a Service.
type Endpoint struct {
	Address  netip.Addr
	Hostname string `json:",omitempty"`
	Ports    []Port `json:",omitempty"`
}

// A Port has its protocol in lower case.
type Port struct {
	Name, Protocol string
	Number         uint16
}

// A Key names a Service.
type Key struct{ Namespace, Name string }

// catalog holds Services by namespace and name.
type catalog map[string]map[string]*Service

func (c catalog) put(service *Service) {
	if c[service.Namespace] == nil {
		c[service.Namespace] = map[string]*Service{}
	}
	c[service.Namespace][service.Name] = service
}

func (c catalog) remove(key Key) {
	if delete(c[key.Namespace], key.Name); len(c[key.Namespace]) == 0 {
		delete(c, key.Namespace)
	}
}

func (c catalog) service(namespace, name string) *Service { return c[namespace][name] }

func (c catalog) hasServices(namespace string) bool { return len(c[namespace]) > 0 }

// all serves reverse queries, which are too rare on one node to be worth an index.
func (c catalog) all() iter.Seq[*Service] {
	return func(yield func(*Service) bool) {
		for _, namespace := range c {
			for _, service := range namespace {
				if !yield(service) {
					return
				}
			}
		}
	}
}

func (s *Service) hasClusterIP(address netip.Addr) bool {
	return slices.Contains(s.ClusterIPs, address)
}
