package provision

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func usesKeys(component plan.Component) bool {
	return len(plan.Names.For(component.Condition).Of(plan.KindSecret)) > 0
}

// applyKeys keeps the tenant's derived keys, which the executor and the buildermgr share.
func applyKeys(ctx context.Context, scope *apply.Scope, object plan.Object) error {
	if object.Want == nil {
		return scope.Apply(ctx, object)
	}
	masters, err := readMasters(ctx, scope)
	if err != nil {
		return err
	}
	if len(masters.Current) == 0 {
		return watch.ErrStale // The master has gone since the plan was made.
	}

	var present map[string][]byte
	if secret, found, err := scope.Kinds.Keys.Cache.Get(ctx, scope.Name, fission.KeysSecret); err != nil {
		return err
	} else if found && !marks.Copied(secret) {
		// Another tenant's keys would pass for those of a master that was replaced, and be kept.
		present = secret.Data
	}
	keys, keptOld, err := masters.Keys(scope.Name, present)
	if err != nil {
		return err
	}
	warnOfRotation(scope, masters, keptOld, present == nil)
	return scope.Kinds.Keys.Ensure(ctx, scope, &corev1.Secret{ObjectMeta: marks.Meta(scope.Name, fission.KeysSecret), Type: corev1.SecretTypeOpaque, Data: keys})
}

// warnOfRotation raises KeyRotationPending while Fission has yet to read its master.
func warnOfRotation(scope *apply.Scope, masters fission.Masters, keptOld, firstKeys bool) {
	const pending = v1alpha1.ConditionKeyRotationPending
	waits := func(tenant *v1alpha1.TenantNamespace) bool {
		return meta.IsStatusConditionTrue(tenant.Status.Conditions, pending)
	}
	switch restart := "kubectl rollout restart --namespace " + scope.Fission.Namespace + " deployment"; {
	// A new tenant has no old keys by which to tell that the master was replaced, but the others do.
	case masters.MayBeLost() && (keptOld || scope.WasTrue(pending) || (firstKeys && slices.ContainsFunc(scope.Cluster.Tenants.All(), waits))):
		scope.Raise(status.Warning{Condition: pending, Reason: v1alpha1.ReasonOldMasterMissing,
			Message: "Fission's master key was replaced without internalAuth.oldSecret, and not all of Fission has read the new one. Cold starts can fail. " +
				"Set that Helm value to the old key. If it is lost, restart Fission, and then delete the tenants' pods: " + restart})
	case keptOld:
		scope.Raise(status.Warning{Condition: pending, Reason: v1alpha1.ReasonStorageNotRestarted,
			Message: "Fission's master key has changed since storagesvc read it, so the tenant still signs with its old key. Go on with the rotation: " + restart + "/" + fission.Storage})
	}
}

// readMasters returns no master where Fission runs without one.
func readMasters(ctx context.Context, scope *apply.Scope) (fission.Masters, error) {
	at := scope.Fission.Master
	masters, err := scope.Cluster.Processes.Masters(ctx, at)
	if err == nil && len(masters.Current) == 0 && !at.Optional {
		err = status.Fail(v1alpha1.ReasonMasterKeyMissing,
			"Secret %s/%s is missing or has no entry %q, so the tenant's keys cannot be derived. Restore it, or upgrade Fission's Helm release to make it.",
			scope.Fission.Namespace, at.Secret, at.Key)
	}
	return masters, err
}

// checkKeysReach fails where the pods of a component run in another namespace than their keys are in. Keys
// there would not help: Fission signs for such pods with the master, and stores archives for this namespace.
func checkKeysReach(scope *apply.Scope, component string) error {
	namespace, builders := scope.Fission.PodNamespaces(scope.Name)
	if component == v1alpha1.ComponentBuilderMgr {
		namespace = builders
	}
	if namespace == scope.Name {
		return nil
	}
	return status.Fail(v1alpha1.ReasonPodsRunElsewhere,
		"Fission's %s runs this tenant's pods in namespace %s, where they have no keys, so builds and stored archives fail. "+
			"Take functionNamespace and builderNamespace out of Fission's Helm values.", component, namespace)
}
