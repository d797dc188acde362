package install

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// env has deploy/install.yaml and the objects of testdata, and runs no controller at all.
var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{
		Plane:           controlplane.Options{Controllers: []string{}},
		Install:         true,
		UncheckedStatus: true,
		Setup: func(t testing.TB, env *testenv.Env) {
			env.ApplyFile(t, "test/install/testdata/crds.yaml")
			env.ApplyFile(t, "test/install/testdata/objects.yaml")
		},
	})
}
