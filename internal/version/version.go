// Package version says which release a program was built from.
package version

import "runtime/debug"

// Version is the release, such as v1.2.3. A release build stamps it with
//
//	-ldflags "-X github.com/fission-tenancy/fission-tenancy/internal/version.Version=v1.2.3"
//
// Any other build gets the module version that the Go toolchain recorded, or "devel".
var Version string

const modulePath = "github.com/fission-tenancy/fission-tenancy"

func init() {
	if Version == "" {
		info, _ := debug.ReadBuildInfo()
		Version = fromBuildInfo(info)
	}
}

// fromBuildInfo looks among the dependencies too, since the controller may be embedded in another program.
func fromBuildInfo(info *debug.BuildInfo) string {
	if info == nil {
		return "devel"
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
			return module.Version
		}
	}
	return "devel"
}
