package clusterdns

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/miekg/dns"
	corev1 "k8s.io/api/core/v1"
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
	found, apex := z.find(name)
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
func (z *zone) inService(name string, service *corev1.Service, path []string) entry {
	switch {
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		if len(path) == 0 {
			return entryOf(&dns.CNAME{Hdr: header(name, dns.TypeCNAME), Target: dns.Fqdn(service.Spec.ExternalName)})
		}
	case len(path) == 0:
		return entryOf(append(z.addresses(name, service), z.locations(name, service, func(port) bool { return true })...)...)
	case len(path) == 1 && strings.HasPrefix(path[0], "_"):
		return entry{exists: len(z.locations(name, service, func(p port) bool { return p.name != "" && "_"+p.protocol == path[0] })) > 0}
	case len(path) == 1:
		var addresses []netip.Addr
		for _, endpointRecord := range z.endpoints(service) {
			if endpointRecord.hostname == path[0] || dashed(endpointRecord.address) == path[0] {
				addresses = append(addresses, endpointRecord.address)
			}
		}
		return entryOf(addressRecords(name, addresses)...)
	case len(path) == 2:
		return entryOf(z.locations(name, service, func(p port) bool {
			return p.name != "" && "_"+p.protocol == path[0] && "_"+p.name == path[1]
		})...)
	}
	return entry{}
}

func (z *zone) addresses(name string, service *corev1.Service) []dns.RR {
	if !isHeadless(service) {
		return addressRecords(name, clusterIPs(service))
	}
	var addresses []netip.Addr
	for _, endpointRecord := range z.endpoints(service) {
		addresses = append(addresses, endpointRecord.address)
	}
	return addressRecords(name, addresses)
}

// locations returns SRV records: the Service's ports or, if it is headless, those of each member.
func (z *zone) locations(name string, service *corev1.Service, wanted func(port) bool) []dns.RR {
	var records []dns.RR
	add := func(target string, ports []port) {
		for _, p := range ports {
			if wanted(p) {
				records = append(records, &dns.SRV{Hdr: header(name, dns.TypeSRV), Weight: 100, Port: p.number, Target: target})
			}
		}
	}
	if isHeadless(service) {
		for _, endpointRecord := range z.endpoints(service) {
			add(z.endpointName(service, endpointRecord), endpointRecord.ports)
		}
	} else {
		add(z.serviceName(service), servicePorts(service))
	}
	return dns.Dedup(records, nil)
}

// pointers names an address. A pod that has a host name is known by that alone, whatever other Services select it.
func (z *zone) pointers(name string, address netip.Addr) []dns.RR {
	var named, unnamed []string
	for _, service := range z.servicesAt(address) {
		named = append(named, z.serviceName(service))
	}
	for service, endpointRecord := range z.endpointsAt(address) {
		if endpointRecord.hostname != "" {
			named = append(named, z.endpointName(service, endpointRecord))
		} else if isHeadless(service) {
			unnamed = append(unnamed, z.endpointName(service, endpointRecord))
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

func (z *zone) serviceName(service *corev1.Service) string {
	return service.Name + "." + service.Namespace + ".svc." + z.domain
}

func (z *zone) endpointName(service *corev1.Service, m endpointRecord) string {
	if m.hostname == "" {
		return dashed(m.address) + "." + z.serviceName(service)
	}
	return m.hostname + "." + z.serviceName(service)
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
