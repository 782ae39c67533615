package serviceproxy

import (
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/kubernetes/pkg/util/kernel"
)

// skipKernelCheck is kube-proxy's own way out, for kernels that have newer nftables than their number says.
const skipKernelCheck = "KUBE_PROXY_NFTABLES_SKIP_KERNEL_VERSION_CHECK"

// Preflight reports a kernel that the proxier would refuse only once the rest of the cluster has started.
func Preflight() error {
	if os.Getenv(skipKernelCheck) != "" {
		return nil
	}
	running, err := kernel.GetVersion()
	if err != nil {
		return err
	}
	if running.LessThan(version.MustParseGeneric(kernel.NFTablesKubeProxyKernelVersion)) {
		return fmt.Errorf("kube-proxy, which serves Services, needs Linux %s or later, and this is %s: install a newer kernel, and reboot",
			kernel.NFTablesKubeProxyKernelVersion, running)
	}
	return nil
}
