package loadbalancer

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const address = "192.0.2.1"

func tcp(number int32) Port { return Port{number, corev1.ProtocolTCP} }

// A world is a snapshot that takes in each decision, as the controller and the API server would.
type world struct {
	snapshot
	t *testing.T
}

func newWorld(t *testing.T) *world {
	return &world{snapshot{Host: Host{NodeName: "node", Address: netip.MustParseAddr(address)}, now: time.Unix(1e9, 0)}, t}
}

// add makes a Service that is younger than the others.
func (w *world) add(name string, ports ...int32) *corev1.Service {
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name, UID: types.UID(name), CreationTimestamp: metav1.Unix(int64(len(w.services)), 0)},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Selector: map[string]string{"app": name}},
	}
	setPorts(service, ports...)
	w.services = append(w.services, service)
	return service
}

func setPorts(service *corev1.Service, ports ...int32) {
	service.Spec.Ports = nil
	for _, port := range ports {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Port: port, Protocol: corev1.ProtocolTCP})
	}
}

// expect decides, and compares the holders with want, such as "80=web".
func (w *world) expect(want ...string) decision {
	w.t.Helper()
	d := decide(w.snapshot)
	w.state = d.state
	for _, service := range w.services {
		service.Status = d.verdicts[service.UID].status(service, w.Address, w.now)
	}
	var got []string
	for port, holder := range d.holders {
		got = append(got, fmt.Sprint(port.Number, "=", holder))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		w.t.Fatalf("the holders are %v, want %v", got, want)
	}
	return d
}

func (w *world) restart(address string, rulesKept bool) {
	w.Address = netip.MustParseAddr(address)
	w.state = recall(w.services, w.Address, rulesKept)
}

func TestWhatStandsInAServicesWay(t *testing.T) {
	pod := func(namespace, node, hostIP string) func(*world) {
		return func(w *world) {
			w.pods = []*corev1.Pod{{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "pod", Labels: map[string]string{"app": "web"}},
				Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{
					Ports: []corev1.ContainerPort{{HostPort: 80, HostIP: hostIP, Protocol: corev1.ProtocolTCP}},
				}}},
			}}
		}
	}
	other := func(port int32, edit func(*corev1.Service)) func(*world) {
		return func(w *world) {
			service := w.add("other", port)
			service.Spec.LoadBalancerClass = new("theirs")
			edit(service)
		}
	}
	ingress := func(ip string) func(*corev1.Service) {
		return func(s *corev1.Service) { s.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: ip}} }
	}
	for name, c := range map[string]struct {
		arrange func(*world)
		want    string
	}{
		"a nodePort":               {other(1, func(s *corev1.Service) { s.Spec.Ports[0].NodePort = 80 }), "ns/other, as a nodePort"},
		"a health check":           {other(1, func(s *corev1.Service) { s.Spec.HealthCheckNodePort = 80 }), "healthCheckNodePort"},
		"an external IP":           {other(80, func(s *corev1.Service) { s.Spec.ExternalIPs = []string{address} }), "externalIPs"},
		"another external IP":      {other(80, func(s *corev1.Service) { s.Spec.ExternalIPs = []string{"192.0.2.2"} }), ""},
		"another controller":       {other(80, ingress(address)), "another load balancer"},
		"its other address":        {other(80, ingress("192.0.2.2")), ""},
		"a hostPort":               {pod("far", "node", ""), "the pod far/pod"},
		"a hostPort on loopback":   {pod("far", "node", "127.0.0.1"), ""},
		"a hostPort on other node": {pod("far", "joined", ""), ""},
		"its own hostPort":         {pod("ns", "node", ""), ""},
		"a socket with no process": {func(w *world) { w.listeners = map[Port][]listener{tcp(80): {{}}} }, "a program on the host"},
		"the same number for UDP":  {func(w *world) { w.listeners = map[Port][]listener{{80, corev1.ProtocolUDP}: {{}}} }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.add("web", 80, 443)
			if c.arrange(w); c.want == "" {
				w.expect("443=web", "80=web")
			} else if got := w.expect().verdicts["web"].message; !strings.Contains(got, "80/TCP") || !strings.Contains(got, c.want) {
				t.Errorf("the message is %q, want %q in it", got, c.want)
			}
		})
	}
}

func TestAProgramThatRestartsKeepsItsPort(t *testing.T) {
	w := newWorld(t)
	w.add("git", 22)
	sshd := map[Port][]listener{tcp(22): {{program: "sshd"}}}
	for _, listeners := range []map[Port][]listener{sshd, nil, sshd, nil, nil} {
		w.listeners, w.now = listeners, w.now.Add(grace-time.Second)
		if !w.expect().poll {
			t.Fatal("nothing would notice the port coming free")
		}
	}

	t.Log("So does one that starts after us at a reboot.")
	w.booted = w.now.Add(bootTime)
	w.restart(address, false)
	w.expect()
	w.now = w.booted.Add(-time.Second)
	w.expect()
	w.now = w.booted
	if w.expect("22=git").poll {
		t.Error("it polls while nothing waits")
	}
}

func TestNoServiceTakesAPortBeforeTheHostHasBooted(t *testing.T) {
	for name, arrange := range map[string]func(*world){
		"one that was never decided on, as in an upgrade": func(*world) {},
		"one that waited, if the network comes late": func(w *world) {
			w.listeners = map[Port][]listener{tcp(22): {{program: "sshd"}}}
			w.expect()
			w.listeners = nil
			w.restart("127.0.0.1", false)
			w.expect()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.add("git", 22)
			arrange(w)
			w.booted = w.now.Add(bootTime)
			w.restart(address, false)
			w.expect()
			w.now = w.booted
			w.expect("22=git")
		})
	}
}

func TestOnlyItsStatusHandsAServiceToAnotherController(t *testing.T) {
	w := newWorld(t)
	service := w.add("git", 80)
	w.expect("80=git")
	w.listeners = map[Port][]listener{tcp(22): {{program: "sshd"}}}
	setPorts(service, 80, 22)
	service.ManagedFields = []metav1.ManagedFieldsEntry{
		{Manager: "other", Subresource: "status", FieldsV1: metav1.NewFieldsV1(`{"f:status":{"f:loadBalancer":{"f:ingress":{}}}}`)},
	}
	for range 2 {
		shown, _ := Assignment{w.Address, w.expect("80=git").holders}.Split(service)
		if len(shown.Spec.Ports) != 1 {
			t.Fatalf("the host's address is opened on %v", shown.Spec.Ports)
		}
	}
	ports := service.Status.LoadBalancer.Ingress[0].Ports
	for _, theirs := range []corev1.LoadBalancerIngress{{IP: address}, {IP: "192.0.2.2", Ports: ports}, {Hostname: "lb.example", Ports: ports}} {
		if service.Status.LoadBalancer.Ingress[0] = theirs; manages(service) {
			t.Errorf("%v passes for our own", theirs)
		}
	}
}

func TestTheHolderKeepsItsPortThroughAnOutage(t *testing.T) {
	w := newWorld(t)
	elder, holder := w.add("elder", 81), w.add("holder", 80)
	w.expect("80=holder", "81=elder")
	setPorts(elder, 80)
	if w.expect("80=holder").poll {
		t.Error("it polls for what the watch would tell")
	}
	for range 2 {
		w.restart("127.0.0.1", true)
		w.expect()
		w.expect()
	}
	if ip := holder.Status.LoadBalancer.Ingress[0].IP; ip != "" {
		t.Errorf("without a network, its address is %s", ip)
	}
	w.restart("192.0.2.9", true)
	w.expect("80=holder")

	t.Log("On a new address, a program may have been there first.")
	w.listeners = map[Port][]listener{tcp(80): {{program: "nginx"}}}
	w.restart(address, true)
	w.expect()
}

func TestSourceRangesNeverFailOpen(t *testing.T) {
	for _, c := range []struct{ field, annotation, want string }{
		{"", "", "0.0.0.0/0"},
		{"", "10.1.0.0/16, 10.0.0.0/24", "10.0.0.0/24 10.1.0.0/16"},
		{"10.2.0.0/16 2001:db8::/32", "10.0.0.0/8", "10.2.0.0/16"},
		{"2001:db8::/32", "", nobody},
		{"", "nonsense", nobody},
	} {
		w := newWorld(t)
		service := w.add("web", 80)
		service.Spec.LoadBalancerSourceRanges = strings.Fields(c.field)
		service.Annotations = map[string]string{corev1.AnnotationLoadBalancerSourceRangesKey: c.annotation}
		shown, _ := Assignment{w.Address, w.expect("80=web").holders}.Split(service)
		if got := strings.Join(shown.Spec.LoadBalancerSourceRanges, " "); got != c.want {
			t.Errorf("the field %q and the annotation %q allow %q, want %q", c.field, c.annotation, got, c.want)
		}
	}
}
