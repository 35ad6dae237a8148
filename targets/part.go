package targets

import (
	"regexp"

	"github.com/alkaid-build/alkaid/perf"
)

var amdPart = regexp.MustCompile(`^(?i:x[acq])[\w-]+$`)

// AMDPart returns the device's part if it is AMD's, and else a large one that is.
func AMDPart(device *perf.Device) string {
	if device != nil && amdPart.MatchString(device.Part) {
		return device.Part
	}
	return "xcvu13p-flga2577-2-e"
}
