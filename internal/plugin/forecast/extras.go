package forecast

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// extras is what a World reads only once it knows the edits. Each is nil where no tenant's guardrails call for it.
type extras struct {
	kinds plan.Kinds
	// sharedSecrets says of each name whether it is that of a shared pull Secret.
	sharedSecrets map[string]bool
	environments  map[cache.ObjectName]*fission.Environment
	// secretsUnread and environmentsUnread say why a name that those lack may exist all the same.
	secretsUnread, environmentsUnread error

	inventory *cluster.Inventory
	// confined means that the controller may act only in namespaces with v1alpha1.LabelAllowed.
	confined bool
	// confinedUnread says why that is not known.
	confinedUnread error
}

// readExtras reads what the world needs, as it is and after some edits.
func (w *World) readExtras(ctx context.Context, client *cluster.Client, edits []Edit) {
	var kinds, secrets, environments bool
	for _, world := range []*World{w, w.with(edits)} {
		for _, tenant := range world.Tenants {
			wanted := world.Resolve(tenant).Wanted
			kinds, secrets, environments = kinds || plan.NeedsKinds(wanted), secrets || wanted.PullSecretFrom != "", environments || len(wanted.EnvironmentsFrom) > 0
		}
	}
	if kinds {
		// One broken aggregated API gives an error beside the resources of all others.
		served, _ := client.Kube.Discovery().ServerPreferredResources()
		w.kinds = plan.KindsOf(served)
	}
	if secrets {
		w.readSharedSecrets(ctx, client)
	}
	if environments {
		if w.environments, w.environmentsUnread = client.Environments(ctx); w.environments == nil {
			w.environments = map[cache.ObjectName]*fission.Environment{}
		}
	}

	w.inventory = client.Inventory(ctx)
	_, err := client.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings().Get(ctx, "fission-tenancy-allowed-namespaces", metav1.GetOptions{})
	if w.confined = err == nil; !apierrors.IsNotFound(err) {
		w.confinedUnread = err
	}
}

func (w *World) readSharedSecrets(ctx context.Context, client *cluster.Client) {
	home := w.Setup.Controller.Namespace
	shared, err := client.PullSecrets(ctx, plan.SelectShared, home)
	w.sharedSecrets, w.secretsUnread = map[string]bool{}, err
	for _, name := range shared[home] {
		w.sharedSecrets[name] = true
	}
	// Many who review a change may read no Secret. A tenant that is Active shows that its own is there.
	for _, tenant := range w.Tenants {
		if err != nil && standing.Current(tenant) && tenant.Status.Phase == v1alpha1.PhaseActive {
			w.sharedSecrets[w.Resolve(tenant).Wanted.PullSecretFrom] = true
		}
	}
}
