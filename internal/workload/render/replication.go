package render

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// The variables of the commands in spec.replication.
const (
	VarLeader    = "LEADER"
	VarCandidate = "CANDIDATE"
	VarMember    = "MEMBER"
)

// The variables that every container gets under replication.join.
const (
	envMembers = "PODSTEAD_MEMBERS"
	envFounder = "PODSTEAD_FOUNDER"
)

// variable leaves a shell's $(date) alone, but finds our own names in the wrong case. As in a container's command, $$(NAME) stands for $(NAME).
var variable = regexp.MustCompile(`\$?\$\(([A-Z][A-Z0-9_]*|(?i:` + VarLeader + `|` + VarCandidate + `|` + VarMember + `))\)`)

// Expand puts instances' names in a command. Each argument stays one.
func Expand(command v1alpha1.Command, names map[string]string) []string {
	argv := make([]string, len(command))
	for i, argument := range command {
		argv[i] = variable.ReplaceAllStringFunc(argument, func(reference string) string {
			if strings.HasPrefix(reference, "$$") {
				return reference[1:]
			}
			return names[reference[2:len(reference)-1]]
		})
	}
	return argv
}

// ReplicationOf is zero if the Workload has none.
func ReplicationOf(workload *v1alpha1.Workload) v1alpha1.Replication {
	return orZero(workload.Spec.Replication)
}

// LeaderName is that of the leader's Service, and of its disruption budget.
func LeaderName(workload string) string {
	return workload + "-leader"
}

// FollowersName is that of the Service of the followers that are caught up.
func FollowersName(workload string) string {
	return workload + "-followers"
}

// HasRoleServices reports whether the leader and the followers have a Service each.
func HasRoleServices(workload *v1alpha1.Workload) bool {
	return ReplicationOf(workload).Leader != nil && len(ProvidedPorts(&workload.Spec)) > 0
}

func roleServices(workload *v1alpha1.Workload) []*corev1.Service {
	service := func(name string, selector map[string]string) *corev1.Service {
		ports := servicePorts(&workload.Spec, orZero(workload.Spec.Service).Ports)
		for i := range ports {
			ports[i].NodePort = 0
		}
		return &corev1.Service{
			ObjectMeta: ownedMeta(workload, name),
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: union(Selector(workload), selector), Ports: ports},
		}
	}
	leader := service(LeaderName(workload.Name), map[string]string{v1alpha1.LabelRole: string(v1alpha1.RoleLeader)})
	// There is no other pod to turn to, so neither a broken sidecar nor a slow readiness probe may keep the leader out.
	leader.Spec.PublishNotReadyAddresses = true
	return []*corev1.Service{leader, service(FollowersName(workload.Name), map[string]string{
		v1alpha1.LabelRole: string(v1alpha1.RoleFollower), v1alpha1.LabelCaughtUp: "true", v1alpha1.LabelRouted: "true",
	})}
}

// SetMembers tells the containers of a new pod who is in the database. The variables come first, so that others can refer to them.
func SetMembers(pod *corev1.Pod, members []string, founder bool) {
	env := []corev1.EnvVar{{Name: envMembers, Value: strings.Join(members, ",")}, {Name: envFounder, Value: strconv.FormatBool(founder)}}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			containers[i].Env = slices.Concat(env, containers[i].Env)
		}
	}
}

// PortNumber is zero for a name that no container of the pod has.
func PortNumber(spec *corev1.PodSpec, port intstr.IntOrString) int32 {
	for _, container := range LongRunning(spec) {
		if i := slices.IndexFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.StrVal }); i >= 0 && port.Type == intstr.String {
			return container.Ports[i].ContainerPort
		}
	}
	return port.IntVal
}

func validateReplication(workload *v1alpha1.Workload, template *Template, at *field.Path) (problems field.ErrorList) {
	settings := ReplicationOf(workload)
	name := cmp.Or(settings.Container, v1alpha1.MainContainer)
	if !slices.ContainsFunc(template.Containers(), func(c Container) bool { return c.Name == name && c.Kind != KindInit }) {
		problems = append(problems, field.Invalid(at.Child("container"), name, "give main or the name of a sidecar"))
	}
	inCommands := []string{VarMember}
	if settings.Leader != nil {
		inCommands = append(inCommands, VarLeader)
	}
	if headless := orZero(workload.Spec.Service).HeadlessName; settings.Leader != nil && (headless == LeaderName(workload.Name) || headless == FollowersName(workload.Name)) {
		problems = append(problems, field.Invalid(at.Root().Child("service", "headlessName"), headless, "replication.leader makes a Service of this name; choose another"))
	}
	return slices.Concat(problems,
		validateRoleProbe(&workload.Spec, settings.Leader, at.Child("leader")),
		validateRoleProbe(&workload.Spec, settings.CaughtUp, at.Child("caughtUp")),
		validateCommand(settings.Switchover, at.Child("switchover"), VarLeader, VarCandidate),
		validateCommand(settings.Join, at.Child("join"), inCommands...),
		validateCommand(settings.Joined, at.Child("joined"), inCommands...),
		validateCommand(settings.Leave, at.Child("leave"), inCommands...))
}

// validateRequests takes any name that an instance could have, since a request may stay in the spec after its instance has gone.
func validateRequests(workload *v1alpha1.Workload, root *field.Path) (problems field.ErrorList) {
	check := func(name string, at *field.Path) {
		if rest, ours := strings.CutPrefix(name, workload.Name+"-"); !ours || !instanceSuffix.MatchString(rest) {
			problems = append(problems, field.Invalid(at, name, "give the name of an instance, such as "+instance.New(workload, "", 0).Name))
		}
	}
	for i, request := range workload.Spec.Switchovers {
		if request.To != "" {
			check(request.To, root.Child("switchovers").Index(i).Child("to"))
		}
	}
	for i, request := range workload.Spec.Rebuilds {
		check(request.Instance, root.Child("rebuilds").Index(i).Child("instance"))
	}
	return problems
}

var instanceSuffix = regexp.MustCompile(`^([a-z0-9-]+-)?(0|[1-9]\d*)$`)

func validateRoleProbe(spec *v1alpha1.WorkloadSpec, probe *v1alpha1.RoleProbe, at *field.Path) (problems field.ErrorList) {
	switch {
	case probe == nil:
	case probe.Exec != nil:
		return validateCommand(probe.Exec.Command, at.Child("exec", "command"))
	case probe.HTTPGet != nil:
		port, at := probe.HTTPGet.Port, at.Child("httpGet")
		provided := slices.ContainsFunc(ProvidedPorts(spec), func(p corev1.ContainerPort) bool { return p.Name == port.StrVal && p.Protocol == corev1.ProtocolTCP })
		if port.Type == intstr.String && !provided || port.Type == intstr.Int && (port.IntVal < 1 || port.IntVal > 65535) {
			problems = append(problems, field.Invalid(at.Child("port"), port.String(), "give the name of a TCP port in provides, or a number from 1 to 65535"))
		}
		if _, err := url.ParseRequestURI(cmp.Or(probe.HTTPGet.Path, "/")); err != nil {
			problems = append(problems, field.Invalid(at.Child("path"), probe.HTTPGet.Path, "give a path such as /primary or /replica?lag=1MB, and write a % as %25"))
		}
	}
	return problems
}

func validateCommand(command v1alpha1.Command, at *field.Path, known ...string) (problems field.ErrorList) {
	for i, argument := range command {
		for _, match := range variable.FindAllStringSubmatch(argument, -1) {
			if strings.HasPrefix(match[0], "$$") || slices.Contains(known, match[1]) {
				continue
			}
			fix := "this command has no variables"
			if len(known) > 0 {
				fix = "use $(" + strings.Join(known, ") or $(") + ")"
			}
			return append(problems, field.Invalid(at.Index(i), match[0], fmt.Sprintf("no such variable; %s, or write $%s to pass it as it is", fix, match[0])))
		}
	}
	return problems
}
