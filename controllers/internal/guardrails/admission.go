package guardrails

import (
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// otherRanges watches the LimitRanges that do not have our name.
func otherRanges(options Options) *cache.Store[*corev1.LimitRange] {
	store := cache.New(options.Watches, cache.Source[*corev1.LimitRange]{
		Resource: "limitranges", Client: cache.From(options.Kube.CoreV1().LimitRanges("")), BuiltIn: true,
		Fields: fields.OneTermNotEqualSelector("metadata.name", plan.ObjectName).String(),
		Trim:   func(other *corev1.LimitRange) { other.Annotations, other.ManagedFields = nil, nil },
	})
	store.OnChange(options.Drift)
	return store
}

// executors holds the variables that give the fetcher its resources. A change
// wakes nobody, as every rollout makes several; the next resync sees it.
func executors(options Options) *cache.ByName[*appsv1.Deployment] {
	return cache.NewByName(options.Watches, cache.Source[*appsv1.Deployment]{
		Resource: "deployments", Client: cache.From(options.Kube.AppsV1().Deployments("")), BuiltIn: true,
		Trim: func(executor *appsv1.Deployment) {
			kept := slices.DeleteFunc(variablesOf(executor), func(v corev1.EnvVar) bool { return !strings.HasPrefix(v.Name, "FETCHER_M") })
			*executor = appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{
				Namespace: executor.Namespace, Name: executor.Name, ResourceVersion: executor.ResourceVersion,
			}}
			executor.Spec.Template.Spec.Containers = []corev1.Container{{Env: kept}}
		},
	}, func(string) {})
}

func variablesOf(deployment *appsv1.Deployment) (variables []corev1.EnvVar) {
	if deployment == nil {
		return nil
	}
	for _, container := range deployment.Spec.Template.Spec.Containers {
		variables = append(variables, container.Env...)
	}
	return variables
}

// checkPods notes it where the limits refuse even one function pod. It reads only caches.
func (w *part) checkPods(ctx context.Context, want limits) error {
	if want.keepQuota || want.keepDefaults || (want.quota == nil && want.defaults == nil) {
		return nil
	}
	if err := w.others.Sync(ctx); err != nil {
		return err
	}
	others := w.others.In(w.pass.Name)
	namesake, found, err := w.defaults.Cache.Get(ctx, w.pass.Name, plan.ObjectName)
	if err != nil {
		return err
	} else if found && marks.OwnerOf(namesake) == marks.Foreign {
		others = append(others, namesake)
	}
	executor, _, err := w.executors.Get(ctx, w.pass.Fission.Namespace, v1alpha1.ComponentExecutor)
	if err != nil {
		return err
	}
	w.note(plan.Admission{Quota: want.quota, Defaults: want.defaults, Others: others, Fetcher: plan.Fetcher(variablesOf(executor))}.Refusal())
	return nil
}
