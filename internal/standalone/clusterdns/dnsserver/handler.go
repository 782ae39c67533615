package dnsserver

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"

	"github.com/miekg/dns"
)

const (
	// maxAliases ends a circle of ExternalName Services.
	maxAliases = 8
	// udpSize fits in one packet on any likely link.
	udpSize = 1232
)

type handler struct {
	zone *zone
	// clients is the range that may ask. A neighbour of the host can route a packet to any of its addresses.
	clients netip.Prefix
	// forward asks the host's resolvers over "udp" or "tcp", and returns nil if none answers.
	forward func(query *dns.Msg, network string) *dns.Msg
}

func (h *handler) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	client, err := netip.ParseAddrPort(w.RemoteAddr().String())
	var reply *dns.Msg
	if err == nil && h.clients.Contains(client.Addr()) {
		reply = h.respond(query, w.RemoteAddr().Network())
	} else {
		reply = failure(query, dns.RcodeRefused)
	}
	wire, err := fit(reply, query, w.RemoteAddr()).Pack()
	if err != nil {
		// Kubernetes allows an externalName with labels that are too long for DNS.
		_ = w.WriteMsg(failure(query, dns.RcodeServerFailure))
		return
	}
	_, _ = w.Write(wire) // a client that has gone will ask again
}

func failure(query *dns.Msg, code int) *dns.Msg { return new(dns.Msg).SetRcode(query, code) }

func (h *handler) respond(query *dns.Msg, network string) *dns.Msg {
	if len(query.Question) != 1 {
		return failure(query, dns.RcodeFormatError)
	}
	question := query.Question[0]
	switch options := query.IsEdns0(); {
	case query.Opcode != dns.OpcodeQuery:
		return failure(query, dns.RcodeNotImplemented)
	case options != nil && options.Version() != 0:
		return failure(query, dns.RcodeBadVers)
	case question.Qclass != dns.ClassINET, question.Qtype == dns.TypeAXFR, question.Qtype == dns.TypeIXFR:
		return failure(query, dns.RcodeRefused)
	}

	reply := new(dns.Msg).SetReply(query)
	reply.RecursionAvailable = true
	name := question.Name
	for range maxAliases {
		known := len(reply.Answer)
		if !h.zone.answer(reply, name, question.Qtype) {
			return h.finishUpstream(reply, query, name, network)
		}
		reply.Authoritative = true
		added := reply.Answer[known:]
		if len(added) == 0 {
			return reply
		}
		if alias, ok := added[0].(*dns.CNAME); ok && question.Qtype != dns.TypeCNAME && question.Qtype != dns.TypeANY {
			name = alias.Target
			continue
		}
		// Many clients use only the first address.
		rand.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
		return reply
	}
	return failure(query, dns.RcodeServerFailure)
}

// finishUpstream adds the host's resolvers' answer for name to the aliases, if any, that led to it.
func (h *handler) finishUpstream(reply, query *dns.Msg, name, network string) *dns.Msg {
	onward := new(dns.Msg).SetQuestion(name, query.Question[0].Qtype)
	onward.CheckingDisabled, onward.AuthenticatedData = query.CheckingDisabled, query.AuthenticatedData
	if options := query.IsEdns0(); options != nil {
		onward.SetEdns0(udpSize, options.Do())
	}
	upstream := h.forward(onward, network)
	if upstream == nil {
		return failure(query, dns.RcodeServerFailure)
	}
	reply.Rcode, reply.Truncated = upstream.Rcode, upstream.Truncated
	reply.AuthenticatedData = upstream.AuthenticatedData && len(reply.Answer) == 0
	reply.Answer, reply.Ns = append(reply.Answer, upstream.Answer...), upstream.Ns
	reply.Extra = slices.DeleteFunc(upstream.Extra, func(record dns.RR) bool { return record.Header().Rrtype == dns.TypeOPT })
	return reply
}

// fit cuts a reply down to what the client can take, which then asks again over TCP.
func fit(reply, query *dns.Msg, client net.Addr) *dns.Msg {
	size := dns.MinMsgSize
	if options := query.IsEdns0(); options != nil {
		reply.SetEdns0(udpSize, options.Do())
		size = min(int(options.UDPSize()), udpSize)
	}
	if client.Network() == "tcp" {
		size = dns.MaxMsgSize
	}
	reply.Truncate(size)
	return reply
}
