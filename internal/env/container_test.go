package env

import (
	"runtime/debug"
	"testing"
	"testing/fstest"
)

func TestTheDefaultLimitFollowsTheContainer(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		2 << 30: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		512 << 20: {
			"proc/self/cgroup": "0::/pod/app\n", "sys/fs/cgroup/pod/app/memory.max": "max\n", "sys/fs/cgroup/pod/memory.max": "1073741824\n",
		},
		8 << 30:   {"proc/self/cgroup": "5:cpu:/\n4:memory:/docker/1f\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "17179869184\n"},
		104 << 20: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "268435456\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := limitWithin(containerLimit(root)); got != want {
			t.Errorf("%v: got %s, want %s", files, FormatSize(got), FormatSize(want))
		}
	}
}

func TestTheDefaultLimitFollowsGOMEMLIMIT(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400 << 20))
	if got := New(Settings{}).MemoryLimit; got != 200<<20 {
		t.Errorf("got %s", FormatSize(got))
	}
}
