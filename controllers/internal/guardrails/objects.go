package guardrails

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// object is a pointer to an API type, which is nil where the tenant should have none.
type object interface {
	cache.Object
	comparable
}

// set makes want exist, or deletes our object of that name if want is nil.
func set[T object](ctx context.Context, p *pass.Pass, kind *apply.Kind[T], name string, want T) error {
	var none T
	if want != none {
		marks.Claim(want, p.Name)
		return kind.Ensure(ctx, p, want)
	}
	// Prune may read live, which a tenant that never had guardrails must not pay for.
	if _, found, err := kind.Cache.Get(ctx, p.Name, name); err != nil || (!found && earlier(p) == nil) {
		return err
	}
	return kind.Prune(ctx, p, name)
}
