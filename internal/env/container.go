package env

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

const (
	// unconfinedLimit is memory_limit in a process that nothing confines.
	unconfinedLimit = 2 << 30
	// The process stays within one and a half times memory_limit, plus this.
	processOverhead = 100 << 20
	// Version 1 of cgroups spells "no limit" as a huge number.
	noLimit = 1 << 60
)

func defaultMemoryLimit() int64 {
	return limitWithin(min(containerLimit(os.DirFS("/")), debug.SetMemoryLimit(-1)))
}

// limitWithin returns the memory_limit for a process that may take so many bytes.
func limitWithin(process int64) int64 {
	if process >= noLimit {
		return unconfinedLimit
	}
	return max(min(process/2, (process-processOverhead)*2/3), process/8, 1)
}

// containerLimit returns the least memory limit of the process's cgroup and those above it.
func containerLimit(root fs.FS) int64 {
	limit := int64(math.MaxInt64)
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup") // only Linux has it
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		mount, name := "sys/fs/cgroup", "memory.max"
		if len(fields) < 3 {
			continue
		} else if slices.Contains(strings.Split(fields[1], ","), "memory") {
			mount, name = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		// In a container the mount may start at any of the path's folders.
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, name))
			if bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
