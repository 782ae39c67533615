package dnsserver

import (
	"slices"
	"testing"

	"github.com/miekg/dns"
)

func FuzzEveryQueryGetsItsOwnReplyAndNoClusterNameLeaves(f *testing.F) {
	for _, name := range []string{"web.n.svc.c.", "_sql._tcp.DB.n.svc.c.", "many.n.svc.c.", "circle.n.svc.c.", "long.n.svc.c.",
		"10-244-0-2.n.pod.c.", "2.0.244.10.in-addr.arpa.", `a\.b.c.`, `a\.c.`, "example.test.", "."} {
		query := new(dns.Msg).SetQuestion(name, dns.TypeA)
		for _, query := range []*dns.Msg{query, query.Copy().SetQuestion(name, dns.TypeANY).SetEdns0(600, true)} {
			wire, err := query.Pack()
			check(f, err)
			f.Add(wire)
		}
	}
	served := newHandler(f)
	f.Fuzz(func(t *testing.T, wire []byte) {
		query := new(dns.Msg)
		if query.Unpack(wire) != nil || query.Response {
			return
		}
		h := *served
		h.forward = func(onward *dns.Msg, network string) *dns.Msg {
			if labels := dns.SplitDomainName(dns.CanonicalName(onward.Question[0].Name)); len(labels) > 0 && labels[len(labels)-1] == "c" {
				t.Errorf("%s went upstream", onward.Question[0].Name)
			}
			return served.forward(onward, network)
		}
		room := dns.MinMsgSize
		if options := query.IsEdns0(); options != nil {
			room = max(room, int(options.UDPSize()))
		}
		reply, size := exchange(t, &h, podOverUDP, query)
		if !reply.Response || reply.Id != query.Id || size > room || len(query.Question) == 1 && !slices.Equal(reply.Question, query.Question) {
			t.Errorf("%v\ngot, in %d bytes,\n%v", query, size, reply)
		}
	})
}
