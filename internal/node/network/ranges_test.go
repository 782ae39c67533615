package network

import (
	"net/netip"
	"strings"
	"testing"
)

func routesTo(list string) (routes Routes) {
	for to := range strings.FieldsSeq(list) {
		routes = append(routes, Route{To: netip.MustParsePrefix(to)})
	}
	return routes
}

func TestAFreeRangeOverlapsNoRoute(t *testing.T) {
	for routes, want := range map[string]string{
		"0.0.0.0/0 0.0.0.0/1 128.0.0.0/1":         "10.96.0.0/16",
		"10.96.7.0/24 10.240.0.1/32":              "10.241.0.0/16",
		"10.0.0.0/8":                              "172.28.0.0/16",
		"10.0.0.0/8 172.16.0.0/12 192.168.0.0/16": "198.18.0.0/16",
		"10.0.0.0/8 172.16.0.0/12 198.18.0.0/15":  "192.168.128.0/20",
		"0.0.0.0/2 128.0.0.0/2 192.0.0.0/2":       "invalid Prefix",
	} {
		if got, ok := routesTo(routes).Free(netip.MustParsePrefix("10.96.0.0/16")); got.String() != want || ok != got.IsValid() {
			t.Errorf("among %s: got %s, %t; want %s", routes, got, ok, want)
		}
	}
}

func TestOnlyARouteThatWouldWinConflicts(t *testing.T) {
	to := netip.MustParsePrefix
	for route, want := range map[Route]bool{
		{To: to("10.0.0.0/8")}:                              false,
		{To: to("10.245.0.0/24")}:                           false,
		{To: to("10.244.1.0/24"), Yields: true}:             false,
		{To: to("10.244.0.0/22")}:                           true,
		{To: to("10.244.1.0/24")}:                           true,
		{To: to("10.244.1.1/32"), Use: "router"}:            true,
		{To: to("10.244.0.0/16"), Use: "other pod network"}: true,
	} {
		if err := (Routes{route}).Conflict(to("10.244.0.0/22")); (err != nil) != want {
			t.Errorf("%s: got %v", route, err)
		}
	}
}
