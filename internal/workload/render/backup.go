package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
)

// The variables of a Job's container. The node expands them in its command, as it does any other.
const (
	envSource   = "SOURCE"
	envFrom     = "FROM"
	envWorkload = "PODSTEAD_WORKLOAD"
	envInstance = "PODSTEAD_INSTANCE"
)

// Latest is the backup that a verification restores.
const Latest = "latest"

// JobKinds are all of them.
var JobKinds = []v1alpha1.JobKind{v1alpha1.JobBackup, v1alpha1.JobVerify, v1alpha1.JobRestore}

// BackupOf is zero if the Workload has none.
func BackupOf(workload *v1alpha1.Workload) v1alpha1.Backup {
	return orZero(workload.Spec.Backup)
}

// IsRestored is true of a Workload that was created with restoreFrom, even once that has been removed.
func IsRestored(workload *v1alpha1.Workload) bool {
	return workload.Spec.RestoreFrom != "" || workload.Status.Backup.Restore.Phase != ""
}

// HashWithoutBackups is the same for two generations that differ only in backup and backups.
func HashWithoutBackups(workload *v1alpha1.Workload) string {
	spec := workload.Spec
	spec.Backup, spec.Backups = nil, nil
	text, err := json.Marshal(spec)
	utilruntime.Must(err)
	return shortHash(string(text))
}

// BackupContainer is spec.backup as it runs beside the instances of a template. Like an init container, it runs once and takes nothing from spec.pod.
func BackupContainer(workload *v1alpha1.Workload, template *Template) Container {
	backup := BackupOf(workload)
	container := Container{NamedContainer: v1alpha1.NamedContainer{Name: string(v1alpha1.JobBackup), Container: backup.Container, Resources: backup.Resources}, Kind: KindInit}
	// It reads and writes main's files.
	hardening, main := orZero(backup.Hardening), securityContext(template, template.Containers()[0])
	if hardening.User == nil && !container.allows(v1alpha1.AllowRunAsRoot) && orZero(main.RunAsUser) != 0 {
		hardening.User, hardening.Group = main.RunAsUser, cmp.Or(hardening.Group, main.RunAsGroup)
	}
	container.Hardening = &hardening
	return container
}

// BackupGrants have no rotation, since each Job gets a copy of its own.
func BackupGrants(workload *v1alpha1.Workload) (all []Granted) {
	for _, grant := range BackupOf(workload).Grants {
		grant.Rotation = nil
		all = append(all, Granted{grant, string(v1alpha1.JobBackup), KindInit})
	}
	return all
}

// fillingMounts are those of a restore. A volume that backup.volumeMounts does not name is where main has it, or else a sidecar.
func fillingMounts(template *Template, container Container) []corev1.VolumeMount {
	mounts := slices.Clone(container.VolumeMounts)
	for i := range mounts {
		if _, isClaim := template.Volume(v1alpha1.VolumeName(mounts[i].Name)); isClaim {
			mounts[i].ReadOnly, mounts[i].RecursiveReadOnly = false, nil
		}
	}
	for i, other := range template.Containers() {
		before := mounts
		for _, mount := range sharedMounts(template, other) {
			_, isClaim := template.Volume(v1alpha1.VolumeName(mount.Name))
			taken := func(m corev1.VolumeMount) bool {
				return m.Name == mount.Name || i > 0 && path.Clean(m.MountPath) == path.Clean(mount.MountPath)
			}
			if isClaim && !slices.ContainsFunc(before, taken) {
				mounts = append(mounts, corev1.VolumeMount{Name: mount.Name, MountPath: mount.MountPath, SubPath: mount.SubPath, SubPathExpr: mount.SubPathExpr})
			}
		}
	}
	return mounts
}

// ValidateBackup is the part of Validate that backups depend on. They go on while only the rest fails.
func ValidateBackup(workload *v1alpha1.Workload, templates map[string]*Template) field.ErrorList {
	backup, at := workload.Spec.Backup, field.NewPath("spec", "backup")
	if backup == nil {
		return nil
	}
	container, verify := BackupContainer(workload, templates[""]), orZero(backup.Verify)
	problems := slices.Concat(
		validateSchedule(backup.Schedule, at.Child("schedule")), validateSchedule(verify.Schedule, at.Child("verify", "schedule")),
		validateTimeZone(backup.TimeZone, at.Child("timeZone")), validateMetadata(backup.Metadata, at),
		validateResources(container, at), validateVariables(container, at), validateJobGrants(backup, at),
		validateJobCommand(backup.Command, envSource, at.Child("command")), validateJobCommand(backup.Args, envSource, at.Child("args")),
		validateJobCommand(backup.Restore, envFrom, at.Child("restore")), validateJobCommand(verify.Command, envFrom, at.Child("verify", "command")))
	for _, name := range sortedKeys(templates) {
		// Each template would repeat the faults that it inherits.
		if len(problems) == 0 {
			problems = validateJobVolumes(workload, templates[name], at)
		}
	}
	return problems
}

func validateJobGrants(backup *v1alpha1.Backup, at *field.Path) (problems field.ErrorList) {
	reserve := func(name string, at *field.Path) {
		if slices.Contains([]string{envSource, envFrom, envWorkload, envInstance}, name) {
			problems = append(problems, field.Invalid(at, name, "the operator sets this variable; choose another name"))
		}
	}
	for i, variable := range backup.Env {
		reserve(variable.Name, at.Child("env").Index(i).Child("name"))
	}
	for i, grant := range backup.Grants {
		at := at.Child("grants").Index(i)
		for _, name := range sortedKeys(grant.Env) {
			reserve(name, at.Child("env"))
		}
		if orZero(grant.Rotation).Prepare != nil {
			problems = append(problems, field.Forbidden(at.Child("rotation", "prepare"), "a Job gets the content that the instances' grants have been prepared for; move it to one of those"))
		}
		if slices.Contains(grant.Scope, v1alpha1.ScopeNode) {
			problems = append(problems, field.Invalid(at.Child("scope"), v1alpha1.ScopeNode, "a Job gets its content before it has a node; remove this scope"))
		}
	}
	return problems
}

var jobVariable = regexp.MustCompile(`\$?\$\(((?i:` + envSource + `|` + envFrom + `))\)`)

// validateJobCommand finds our own variables in the wrong case or command, which the node would leave as they are.
func validateJobCommand(command []string, known string, at *field.Path) field.ErrorList {
	for i, argument := range command {
		for _, match := range jobVariable.FindAllStringSubmatch(argument, -1) {
			if !strings.HasPrefix(match[0], "$$") && match[1] != known {
				return field.ErrorList{field.Invalid(at.Index(i), match[0], fmt.Sprintf("no such variable; use $(%s), or write $%s to pass it as it is", known, match[0]))}
			}
		}
	}
	return nil
}

func validateJobVolumes(workload *v1alpha1.Workload, template *Template, at *field.Path) (problems field.ErrorList) {
	container, volumes := BackupContainer(workload, template), sets.New[string]()
	for _, volume := range template.Pod.ExtraVolumes {
		volumes.Insert(volume.Name)
	}
	for _, volume := range template.Volumes {
		volumes.Insert(string(volume.Name))
		mounted := slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == string(volume.Name) })
		if mounted && slices.Contains(volume.AccessModes, corev1.ReadWriteOncePod) {
			problems = append(problems, field.Invalid(at.Child("volumeMounts"), volume.Name, "only the instance's own pod can mount a ReadWriteOncePod volume; read from $(SOURCE) instead"))
		}
	}
	if len(workload.Spec.Backup.Restore) > 0 {
		if container.VolumeMounts = fillingMounts(template, container); len(template.Volumes) == 0 && (template.Name != "" || len(workload.Spec.Instances) == 0) {
			problems = append(problems, field.Forbidden(at.Child("restore"), "there are no claims to fill; add volumes, or remove it"))
		}
	}
	if template.OnIllumos() {
		problems = append(problems, refuseCapabilities(container, at)...)
	}
	return append(problems, validateMounts(template, container, volumes, at)...)
}
