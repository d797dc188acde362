package resolver_test

import (
	"fmt"

	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
)

func Example() {
	tenants := resolver.New("default")
	tenants.Add("team-a")
	fmt.Println(tenants.Snapshot())

	tenants.Remove("team-a")
	tenants.Remove("default")
	fmt.Println(tenants.Has("team-a"), tenants.Has("default"))
	// Output:
	// [default team-a]
	// false true
}
