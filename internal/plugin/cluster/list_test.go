package cluster

import (
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestManyTenantsAreReadAtOnceWhereThatIsAllowed(t *testing.T) {
	cluster := strings.Fields("a b c d e f g")
	many := cluster[:few+1]
	for name, c := range map[string]struct {
		tenants, want, asked []string
		forbidden            bool
	}{
		"all":            {want: cluster, asked: []string{""}},
		"few":            {tenants: cluster[:2], want: cluster[:2], asked: cluster[:2]},
		"many":           {tenants: many, want: many, asked: []string{""}},
		"a member, many": {tenants: many, want: many, asked: append([]string{""}, many...), forbidden: true},
	} {
		var asked []string
		got, err := among(c.tenants, strings.Clone, func(tenant string) ([]string, error) {
			asked = append(asked, tenant)
			switch {
			case tenant != "":
				return []string{tenant}, nil
			case c.forbidden:
				return nil, apierrors.NewForbidden(schema.GroupResource{}, "", nil)
			}
			return slices.Clone(cluster), nil
		})
		if err != nil || !slices.Equal(got, c.want) || !slices.Equal(asked, c.asked) {
			t.Errorf("%s: got %q, %v, by asking for %q", name, got, err, asked)
		}
	}
}
