// Package check finds what would go wrong with Workloads before they are applied. It does no I/O.
package check

// A Finding is one thing to know. Its message names the field and the fix.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Workload string   `json:"workload"`
	Message  string   `json:"message"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
}

// A Code names a kind of finding for scripts, so it never changes. Its first letter is its severity's.
type Code string

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	// Error is for what would be refused, or would not run.
	Error Severity = "error"
	// Warning is for what would run, and is likely to do harm.
	Warning Severity = "warning"
	// Info is for what is worth knowing, such as what was chosen on purpose. It alone does not fail a check.
	Info Severity = "info"
)

// The codes.
const (
	CodeUnknownKind            Code = "E_UNKNOWN_KIND"
	CodeUnknownField           Code = "E_UNKNOWN_FIELD"
	CodeDuplicateField         Code = "E_DUPLICATE_FIELD"
	CodeSchema                 Code = "E_SCHEMA"
	CodeQuantity               Code = "E_QUANTITY"
	CodeInvalidSpec            Code = "E_INVALID_SPEC"
	CodeObjectRefused          Code = "E_OBJECT_REFUSED"
	CodeImmutable              Code = "E_IMMUTABLE"
	CodeDuplicateObject        Code = "E_DUPLICATE_OBJECT"
	CodeNameConflict           Code = "E_NAME_CONFLICT"
	CodeRunsAsRoot             Code = "E_RUNS_AS_ROOT"
	CodeUnknownCapability      Code = "E_UNKNOWN_CAPABILITY"
	CodeZoneRefused            Code = "E_ZONE_REFUSED"
	CodePlacementUnsatisfiable Code = "E_PLACEMENT_UNSATISFIABLE"
	CodePlacementTogether      Code = "E_PLACEMENT_TOGETHER"
	CodeRestoreOverData        Code = "E_RESTORE_OVER_DATA"
	CodeNoRoomNow              Code = "W_NO_ROOM_NOW"
	CodeHardeningOverride      Code = "W_HARDENING_OVERRIDE"
	CodePrivilegedPort         Code = "W_PRIVILEGED_PORT"
	CodeBudgetBlocksEviction   Code = "W_BUDGET_BLOCKS_EVICTION"
	CodeQuorumAtRisk           Code = "W_QUORUM_AT_RISK"
	CodeNoBudget               Code = "W_NO_BUDGET"
	CodeNoSwitchover           Code = "W_NO_SWITCHOVER"
	CodeMembersOneWay          Code = "W_MEMBERS_ONE_WAY"
	CodeNoZoneSpread           Code = "W_NO_ZONE_SPREAD"
	CodeForeignService         Code = "W_FOREIGN_SERVICE"
	CodeNodePortRange          Code = "W_NODE_PORT_RANGE"
	CodeTinySize               Code = "W_TINY_SIZE"
	CodeWrongOS                Code = "W_WRONG_OS"
	CodeZoneUncapped           Code = "W_ZONE_UNCAPPED"
	CodePlacementTight         Code = "I_PLACEMENT_TIGHT"
	CodeHardeningException     Code = "I_HARDENING_EXCEPTION"
	CodeNoBackup               Code = "I_NO_BACKUP"
	CodeNoSchedule             Code = "I_NO_BACKUP_SCHEDULE"
	CodeNoRestore              Code = "I_NO_RESTORE"
	CodeRestoredBefore         Code = "I_RESTORED_BEFORE"
	CodeTruncated              Code = "I_TRUNCATED"
	CodeZoneHardening          Code = "I_ZONE_HARDENING"
)

// Severity is that of every finding with this code.
func (c Code) Severity() Severity {
	switch c[0] {
	case 'W':
		return Warning
	case 'I':
		return Info
	default:
		return Error
	}
}
