package fissioncli

import (
	"cmp"
	"context"
	"os"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// tenant is what the proxy must know of the tenant to place a trigger or to reach storagesvc.
type tenant struct {
	routes           *v1alpha1.Routes
	url              string
	fissionNamespace string
}

// statusLag is how long the status that members see may take to follow that of a new tenant.
const statusLag = 5 * time.Second

// readTenant reads the TenantNamespace, or for a member what the namespace shows of it.
func (p *proxy) readTenant(ctx context.Context) (t tenant, err error) {
	t.fissionNamespace = cmp.Or(p.Overrides.FissionNamespace, os.Getenv("FISSION_NAMESPACE"))
	stored, err := p.client.Tenant(ctx, p.Tenant)
	if err == nil {
		controller, err := p.client.Controller(ctx, p.Overrides)
		if t.fissionNamespace = cmp.Or(t.fissionNamespace, controller.FissionNamespace); stored != nil {
			t.routes, t.url = stored.Status.Routes, stored.Status.URL
		}
		return t, err
	} else if !apierrors.IsForbidden(err) {
		return t, err
	}

	err = wait.PollUntilContextTimeout(ctx, statusLag/50, statusLag, true, func(context.Context) (bool, error) {
		namespace, err := p.client.Kube.CoreV1().Namespaces().Get(ctx, p.Tenant, metav1.GetOptions{})
		if apierrors.IsForbidden(err) {
			return false, cluster.NotMember(p.Tenant)
		} else if err != nil {
			return false, err
		}
		shown, err := standing.SeenByMembers(namespace)
		if shown != nil {
			t.routes, t.url = shown.Status.Routes, shown.Status.URL
			t.fissionNamespace = cmp.Or(t.fissionNamespace, namespace.Annotations[v1alpha1.AnnotationFissionNamespace])
		}
		_, marked := marks.GrantOf(namespace)
		return !marked || t.routes != nil, err
	})
	if t.fissionNamespace = cmp.Or(t.fissionNamespace, marks.DefaultFissionNamespace); wait.Interrupted(err) {
		return t, nil // Nothing is placed then, and admission says what lies outside the routes.
	}
	return t, err
}
