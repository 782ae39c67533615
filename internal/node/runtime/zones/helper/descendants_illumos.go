package helper

import (
	"encoding/binary"
	"fmt"
	"os"
)

// Offsets in the 64-bit psinfo_t of <sys/procfs.h>.
const (
	psinfoThreads  = 4
	psinfoPID      = 8
	psinfoContract = 280
)

// ownContract is the process contract that zlogin made for this launcher alone. A process
// inherits its parent's.
var ownContract int32

func trackDescendants() (err error) {
	if ownContract, err = contractOf(os.Getpid()); err != nil || ownContract <= 0 {
		return fmt.Errorf("the launcher has no process contract (%d, %v)", ownContract, err)
	}
	return nil
}

func isDescendant(pid int) bool {
	contract, err := contractOf(pid)
	return err == nil && contract == ownContract
}

// reap has nothing to do: orphans go to the zone's init.
func reap(int) {}

// contractOf returns zero for a zombie.
func contractOf(pid int) (int32, error) {
	info, err := os.ReadFile(fmt.Sprintf("/proc/%d/psinfo", pid))
	if err != nil {
		return 0, err
	}
	field := func(offset int) int32 { return int32(binary.NativeEndian.Uint32(info[offset:])) }
	if len(info) < psinfoContract+4 || int(field(psinfoPID)) != pid {
		return 0, fmt.Errorf("/proc/%d/psinfo has an unknown layout", pid)
	}
	if field(psinfoThreads) == 0 {
		return 0, nil
	}
	return field(psinfoContract), nil
}
