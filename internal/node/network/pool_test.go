package network

import (
	"net/netip"
	"testing"
)

func TestAddressesRotateAndRunOut(t *testing.T) {
	p := NewPool(netip.MustParsePrefix("10.0.0.0/29"))
	take := func(pod, want string) {
		t.Helper()
		if got, ok := p.Take(pod); ok != (want != "") || ok && got.String() != want {
			t.Fatalf("take(%s) = %s, %t; want %q", pod, got, ok, want)
		}
	}
	p.Hold("old", netip.MustParseAddr("10.0.0.3"))
	take("a", "10.0.0.4")
	take("a", "10.0.0.4")
	p.Release("a")
	take("b", "10.0.0.5")
	take("c", "10.0.0.6")
	take("d", "10.0.0.2")
	take("e", "10.0.0.4")
	take("f", "")
	p.Release("old")
	take("f", "10.0.0.3")
}

func TestAvoidedAddressesAreTakenLast(t *testing.T) {
	p := NewPool(netip.MustParsePrefix("10.0.0.0/29"))
	for _, ip := range []string{"10.0.0.2", "10.0.0.4", "10.0.0.6", "192.168.0.2"} {
		p.Avoid(netip.MustParseAddr(ip))
	}
	for i, want := range []string{"10.0.0.3", "10.0.0.5", "10.0.0.2", "10.0.0.4", "10.0.0.6"} {
		if got, ok := p.Take(want); !ok || got.String() != want {
			t.Fatalf("pod %d got %s, %t; want %s", i, got, ok, want)
		}
	}

	only := NewPool(netip.MustParsePrefix("10.0.0.0/30"))
	only.Avoid(netip.MustParseAddr("10.0.0.2"))
	if _, ok := only.Take("pod"); !ok {
		t.Error("the only address was kept back")
	}
}
