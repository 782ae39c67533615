package dnsserver

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/miekg/dns"
)

const (
	// ttl is short because peers find a restarted instance by its name. It covers negative answers too.
	ttl = 5
	// specVersion is that of "Kubernetes DNS-Based Service Discovery".
	specVersion = "1.1.0"
	reverseZone = "in-addr.arpa."
)

// zone derives records from a catalog when they are asked for, so a change to a Service costs nothing.
type zone struct {
	// mu guards the catalog. The other fields never change.
	mu sync.RWMutex
	catalog
	// domain is in lower case and ends with a dot, like every name here.
	domain string
	// self is the address that pods know the server by.
	self netip.Addr
	// ranges hold the addresses whose names no other server can know.
	ranges []netip.Prefix
}

// An entry is all that one name has. A name with only others below it exists, and has no records.
type entry struct {
	exists  bool
	records []dns.RR
}

func entryOf(records ...dns.RR) entry { return entry{len(records) > 0, records} }

// answer fills in reply for one name, and reports false if that name is for another server.
func (z *zone) answer(reply *dns.Msg, asked string, kind uint16) bool {
	name := dns.CanonicalName(asked)
	z.mu.RLock()
	found, apex := z.find(name)
	z.mu.RUnlock()
	if apex == "" {
		return false
	}
	matched := false
	for _, record := range found.records {
		if header := record.Header(); header.Rrtype == kind || header.Rrtype == dns.TypeCNAME || kind == dns.TypeANY {
			header.Name, matched = asked, true // some clients check that their spelling comes back
			reply.Answer = append(reply.Answer, record)
		}
	}
	if !matched {
		reply.Ns = []dns.RR{z.soa(apex)}
	}
	if !found.exists {
		reply.Rcode = dns.RcodeNameError
	}
	return true
}

// find also returns the zone that name is in, or "" if it is in none of ours.
func (z *zone) find(name string) (found entry, apex string) {
	if dns.IsSubDomain(z.domain, name) {
		return z.forward(name, labelsBelow(z.domain, name)), z.domain
	}
	if !dns.IsSubDomain(reverseZone, name) {
		return entry{}, ""
	}
	address, err := netip.ParseAddr(strings.Join(labelsBelow(reverseZone, name), "."))
	if err != nil {
		return entry{}, ""
	}
	found = entryOf(z.pointers(name, address)...)
	if found.exists || slices.ContainsFunc(z.ranges, func(r netip.Prefix) bool { return r.Contains(address) }) {
		return found, reverseZone
	}
	return entry{}, ""
}

// labelsBelow returns what name adds to apex, the most general label first.
func labelsBelow(apex, name string) []string {
	labels := dns.SplitDomainName(name)
	slices.Reverse(labels)
	return labels[dns.CountLabel(apex):]
}

func (z *zone) forward(name string, path []string) entry {
	switch {
	case len(path) == 0:
		return entryOf(z.soa(name), &dns.NS{Hdr: header(name, dns.TypeNS), Ns: z.serverName()})
	case name == z.serverName():
		return entryOf(addressRecord(name, z.self))
	case len(path) == 1 && path[0] == "dns-version":
		return entryOf(&dns.TXT{Hdr: header(name, dns.TypeTXT), Txt: []string{specVersion}})
	case len(path) == 1:
		return entry{exists: path[0] == "svc" || path[0] == "pod" || path[0] == "dns"}
	case path[0] == "pod" && len(path) == 2:
		return entry{exists: true}
	case path[0] == "pod" && len(path) == 3:
		if address, err := netip.ParseAddr(strings.ReplaceAll(path[2], "-", ".")); err == nil && dashed(address) == path[2] {
			return entryOf(addressRecord(name, address))
		}
	case path[0] == "svc" && len(path) == 2:
		return entry{exists: z.hasServices(path[1])}
	case path[0] == "svc":
		if service := z.service(path[1], path[2]); service != nil {
			return z.inService(name, service, path[3:])
		}
	}
	return entry{}
}

// inService finds a Service's own name, or one below it.
func (z *zone) inService(name string, service *Service, path []string) entry {
	switch {
	case service.ExternalName != "":
		if len(path) == 0 {
			return entryOf(&dns.CNAME{Hdr: header(name, dns.TypeCNAME), Target: dns.Fqdn(service.ExternalName)})
		}
	case len(path) == 0:
		return entryOf(append(z.addresses(name, service), z.locations(name, service, func(Port) bool { return true })...)...)
	case len(path) == 1 && strings.HasPrefix(path[0], "_"):
		return entry{exists: len(z.locations(name, service, func(p Port) bool { return p.Name != "" && "_"+p.Protocol == path[0] })) > 0}
	case len(path) == 1:
		var addresses []netip.Addr
		for _, endpoint := range service.Endpoints {
			if endpoint.Hostname == path[0] || dashed(endpoint.Address) == path[0] {
				addresses = append(addresses, endpoint.Address)
			}
		}
		return entryOf(addressRecords(name, addresses)...)
	case len(path) == 2:
		return entryOf(z.locations(name, service, func(p Port) bool {
			return p.Name != "" && "_"+p.Protocol == path[0] && "_"+p.Name == path[1]
		})...)
	}
	return entry{}
}

func (z *zone) addresses(name string, service *Service) []dns.RR {
	if !service.Headless {
		return addressRecords(name, slices.Clone(service.ClusterIPs))
	}
	var addresses []netip.Addr
	for _, endpoint := range service.Endpoints {
		addresses = append(addresses, endpoint.Address)
	}
	return addressRecords(name, addresses)
}

// locations returns SRV records: the Service's ports or, if it is headless, those of each member.
func (z *zone) locations(name string, service *Service, wanted func(Port) bool) []dns.RR {
	var records []dns.RR
	add := func(target string, ports []Port) {
		for _, p := range ports {
			if wanted(p) {
				records = append(records, &dns.SRV{Hdr: header(name, dns.TypeSRV), Weight: 100, Port: p.Number, Target: target})
			}
		}
	}
	if service.Headless {
		for _, endpoint := range service.Endpoints {
			add(z.endpointName(service, endpoint), endpoint.Ports)
		}
	} else {
		add(z.serviceName(service), service.Ports)
	}
	return dns.Dedup(records, nil)
}

// pointers names an address. A pod that has a host name is known by that alone, whatever other Services select it.
func (z *zone) pointers(name string, address netip.Addr) []dns.RR {
	var named, unnamed []string
	for service := range z.all() {
		if service.hasClusterIP(address) {
			named = append(named, z.serviceName(service))
		}
		for _, endpoint := range service.Endpoints {
			switch {
			case endpoint.Address != address:
			case endpoint.Hostname != "":
				named = append(named, z.endpointName(service, endpoint))
			case service.Headless:
				unnamed = append(unnamed, z.endpointName(service, endpoint))
			}
		}
	}
	if len(named) == 0 {
		named = unnamed
	}
	slices.Sort(named)
	var records []dns.RR
	for _, target := range slices.Compact(named) {
		records = append(records, &dns.PTR{Hdr: header(name, dns.TypePTR), Ptr: target})
	}
	return records
}

func (z *zone) serverName() string { return "ns.dns." + z.domain }

func (z *zone) serviceName(service *Service) string {
	return service.Name + "." + service.Namespace + ".svc." + z.domain
}

func (z *zone) endpointName(service *Service, endpoint Endpoint) string {
	if endpoint.Hostname == "" {
		return dashed(endpoint.Address) + "." + z.serviceName(service)
	}
	return endpoint.Hostname + "." + z.serviceName(service)
}

// soa is there for its last field, the life of a negative answer. The zone has no secondaries to read the others.
func (z *zone) soa(apex string) dns.RR {
	return &dns.SOA{
		Hdr: header(apex, dns.TypeSOA), Ns: z.serverName(), Mbox: "hostmaster." + z.domain,
		Serial: 1, Refresh: 3600, Retry: 600, Expire: 86400, Minttl: ttl,
	}
}

var toDashes = strings.NewReplacer(".", "-", ":", "-")

func dashed(address netip.Addr) string { return toDashes.Replace(address.String()) }

func header(name string, kind uint16) dns.RR_Header {
	return dns.RR_Header{Name: name, Rrtype: kind, Class: dns.ClassINET, Ttl: ttl}
}

func addressRecord(name string, address netip.Addr) dns.RR {
	if address.Is4() {
		return &dns.A{Hdr: header(name, dns.TypeA), A: address.AsSlice()}
	}
	return &dns.AAAA{Hdr: header(name, dns.TypeAAAA), AAAA: address.AsSlice()}
}

// addressRecords drops repeats: an endpoint may be in two slices while it moves.
func addressRecords(name string, addresses []netip.Addr) []dns.RR {
	slices.SortFunc(addresses, netip.Addr.Compare)
	var records []dns.RR
	for _, address := range slices.Compact(addresses) {
		records = append(records, addressRecord(name, address))
	}
	return records
}
