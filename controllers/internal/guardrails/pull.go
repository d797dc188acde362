package guardrails

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// defaultAccount is the ServiceAccount of container functions, for which Fission names none.
const defaultAccount = "default"

// watchSharedSecrets watches the Secrets that pullSecretFrom may name, from the first time that a tenant names one.
func watchSharedSecrets(c *cluster.Cluster) *watch.Cache[*corev1.Secret] {
	shared := watch.New(c.Watches, watch.Source[*corev1.Secret]{
		Resource: "secrets", Labels: plan.SelectShared,
		Informer: watch.Namespaced(coreinformers.NewFilteredSecretInformer, c.Watching.Kube, c.Namespace),
	})
	shared.OnChange(func(string) { c.Wake.All() })
	return shared
}

// enforcePullSecret keeps the tenant's copy of a shared pull Secret. Fission's two accounts get it with their other additions.
func (g *Guardrails) enforcePullSecret(ctx context.Context, scope *apply.Scope) error {
	switch object := scope.Objects.Find(plan.KindSecret, v1alpha1.PullSecretName); {
	case object.Unknown:
		return nil
	case object.Want == nil:
		return removePullSecret(ctx, scope)
	}

	name := scope.Guardrails.Wanted.PullSecretFrom
	if err := g.sharedSecrets.Sync(ctx); err != nil {
		return err
	}
	source, found := g.sharedSecrets.Get(g.cluster.Namespace, name)
	if !found {
		return status.Stall(v1alpha1.ReasonPullSecretNotShared,
			"Secret %s/%s, which pullSecretFrom names, does not exist or lacks the label %s=true: create it, or label it. Until then the tenant keeps any copy that it has.",
			g.cluster.Namespace, name, v1alpha1.LabelShared)
	}
	key := map[corev1.SecretType]string{corev1.SecretTypeDockerConfigJson: corev1.DockerConfigJsonKey, corev1.SecretTypeDockercfg: corev1.DockerConfigKey}[source.Type]
	if key == "" {
		return status.Stall(v1alpha1.ReasonPullSecretNotShared,
			"Secret %s/%s, which pullSecretFrom names, has the type %.80q and so is no pull Secret: make it with kubectl create secret docker-registry.",
			g.cluster.Namespace, name, source.Type)
	}
	copied := &corev1.Secret{ObjectMeta: marks.Meta(scope.Name, v1alpha1.PullSecretName), Type: source.Type, Data: map[string][]byte{key: source.Data[key]}}
	if err := scope.Kinds.PullSecrets.Ensure(ctx, scope, copied); err != nil {
		return err
	}
	return listOnDefaultAccount(ctx, scope, true)
}

// removePullSecret deletes the copy last, because the copy is what tells that the account may list it.
func removePullSecret(ctx context.Context, scope *apply.Scope) error {
	have, found, err := scope.Kinds.Keys.Cache.Get(ctx, scope.Name, v1alpha1.PullSecretName)
	if err == nil && found && marks.OwnerOf(have) == marks.Ours {
		err = listOnDefaultAccount(ctx, scope, false)
	}
	if err != nil {
		return err
	}
	return scope.Apply(ctx, plan.Names.Find(plan.KindSecret, v1alpha1.PullSecretName))
}

// listOnDefaultAccount adds the copy to the pull Secrets of the account default, or takes it out. That account is Kubernetes', so nothing else of it changes.
func listOnDefaultAccount(ctx context.Context, scope *apply.Scope, wanted bool) error {
	account, found, err := scope.Kinds.Accounts.Cache.Get(ctx, scope.Name, defaultAccount)
	if err != nil || (!found && !wanted) {
		return err
	}
	if !found {
		return status.Wait(v1alpha1.ReasonProvisioning, "Kubernetes has yet to make ServiceAccount %s/%s, which container functions pull images with.", scope.Name, defaultAccount)
	}
	ours := corev1.LocalObjectReference{Name: v1alpha1.PullSecretName}
	if slices.Contains(account.ImagePullSecrets, ours) == wanted {
		return nil
	}
	listed := slices.DeleteFunc(slices.Clone(account.ImagePullSecrets), func(secret corev1.LocalObjectReference) bool { return secret == ours })
	if wanted {
		listed = append(listed, ours)
	}
	return scope.Write(apply.Change{Verb: "update", Kind: "ServiceAccount", Name: defaultAccount}, func() error {
		_, err := apply.PatchCached(ctx, scope.Kinds.Accounts.Cache.Watch(defaultAccount), scope.Cluster.Kube.CoreV1().ServiceAccounts(scope.Name), account,
			[]apply.Op{apply.Set("/imagePullSecrets", listed)})
		return err
	})
}
