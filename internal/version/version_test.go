package version

import (
	"runtime/debug"
	"testing"
)

func TestFromBuildInfo(t *testing.T) {
	for name, tc := range map[string]struct {
		info *debug.BuildInfo
		want string
	}{
		"no information": {nil, "devel"},
		"untagged tree":  {&debug.BuildInfo{Main: debug.Module{Path: modulePath, Version: "(devel)"}}, "devel"},
		"go install":     {&debug.BuildInfo{Main: debug.Module{Path: modulePath, Version: "v1.2.3"}}, "v1.2.3"},
		"embedded": {&debug.BuildInfo{
			Main: debug.Module{Path: "example.com/fork", Version: "v9.0.0"},
			Deps: []*debug.Module{{Path: modulePath, Version: "v1.2.3"}},
		}, "v1.2.3"},
	} {
		if got := fromBuildInfo(tc.info); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}
