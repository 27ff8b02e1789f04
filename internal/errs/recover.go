package errs

import (
	"fmt"
	"runtime"
	"strings"
)

// Recover turns a panic into an error of the given kind in *err. Defer it.
func Recover(err *error, kind Kind) {
	if p := recover(); p != nil {
		*err = New(kind, "%s: %v (at %s)", kind, p, panicSite())
	}
}

// panicSite names the innermost functions that panicked, which is what a bug report needs.
func panicSite() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	var sites []string
	for more := true; more && len(sites) < 3; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			name := frame.Function[strings.LastIndexByte(frame.Function, '/')+1:]
			sites = append(sites, fmt.Sprintf("%s:%d", name, frame.Line))
		}
	}
	return strings.Join(sites, ", ")
}
