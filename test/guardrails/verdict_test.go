package guardrails_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/podadmission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// dice makes random objects from few amounts, so that bounds are often met exactly.
type dice struct{ *rand.Rand }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// amounts gives about one in every odds of the keys an amount.
func (d dice) amounts(odds int, keys ...corev1.ResourceName) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, key := range keys {
		if d.IntN(odds) > 0 {
			continue
		}
		switch name := string(key); {
		case strings.HasSuffix(name, "cpu"):
			list[key] = resource.MustParse(oneOf(d, "5m", "10m", "20m", "40m", "1", "2"))
		case strings.HasSuffix(name, "pods"), strings.HasSuffix(name, "gpu"):
			list[key] = resource.MustParse(oneOf(d, "0", "1", "2"))
		default:
			list[key] = resource.MustParse(oneOf(d, "8Mi", "16Mi", "32Mi", "64Mi", "1Gi", "2Gi"))
		}
	}
	return list
}

// limitRange is about some resources only: where two LimitRanges give a default for the same, the API server picks one by chance.
func (d dice) limitRange(resources ...corev1.ResourceName) *corev1.LimitRange {
	bounds := func(kind corev1.LimitType) corev1.LimitRangeItem {
		item := corev1.LimitRangeItem{Type: kind, Min: d.amounts(10, resources...), Max: d.amounts(10, resources...), MaxLimitRequestRatio: d.amounts(12, resources...)}
		for name := range item.MaxLimitRequestRatio {
			item.MaxLimitRequestRatio[name] = resource.MustParse(oneOf(d, "1", "2", "100"))
		}
		return item
	}
	container := bounds(corev1.LimitTypeContainer)
	container.Default, container.DefaultRequest = d.amounts(2, resources...), d.amounts(4, resources...)
	return &corev1.LimitRange{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "range-"},
		Spec:       corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{container, bounds(corev1.LimitTypePod)}},
	}
}

func (d dice) quota() *corev1.ResourceQuota {
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{GenerateName: "quota-"}}
	quota.Spec.Hard = d.amounts(10, "cpu", "requests.cpu", "limits.cpu", "memory", "requests.memory", "limits.memory", "ephemeral-storage", "limits.ephemeral-storage",
		"requests.storage", "hugepages-2Mi", "pods", "count/pods", "example.com/gpu", "requests.example.com/gpu", "limits.example.com/gpu")
	switch d.IntN(4) {
	case 0:
		quota.Spec.Scopes = []corev1.ResourceQuotaScope{oneOf[corev1.ResourceQuotaScope](d, "Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "CrossNamespacePodAffinity")}
	case 1:
		quota.Spec.ScopeSelector = &corev1.ScopeSelector{MatchExpressions: []corev1.ScopedResourceSelectorRequirement{oneOf(d,
			corev1.ScopedResourceSelectorRequirement{ScopeName: "PriorityClass", Operator: "In", Values: []string{"high"}},
			corev1.ScopedResourceSelectorRequirement{ScopeName: "PriorityClass", Operator: "NotIn", Values: []string{"high"}},
			corev1.ScopedResourceSelectorRequirement{ScopeName: "PriorityClass", Operator: "Exists"},
			corev1.ScopedResourceSelectorRequirement{ScopeName: "PriorityClass", Operator: "DoesNotExist"},
		)}}
	}
	return quota
}

// createValid creates random objects until the API server finds one valid.
func createValid[T any](t *testing.T, create func() (T, error)) T {
	t.Helper()
	for {
		if object, err := create(); !apierrors.IsInvalid(err) {
			testenv.Must(t, err)
			return object
		}
	}
}

func TestVerdictsAgreeWithTheAPIServer(t *testing.T) {
	t.Parallel()
	const namespaces, podsInEach = 40, 4
	d, ctx, create := dice{rand.New(rand.NewPCG(12, 21))}, t.Context(), metav1.CreateOptions{}

	var all []podadmission.Circumstances
	for i := range namespaces {
		name := fmt.Sprintf("verdict-%d", i)
		c := podadmission.Circumstances{Input: plan.Input{Tenant: &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}}}}
		c.Namespace = env.CreateNamespace(t, name, map[string]string{
			enforce: oneOf(d, "privileged", "privileged", "privileged", "baseline", "baseline", "baseline", "baseline", "restricted"), enforce + "-version": oneOf(d, "latest", "v1.0", "v1.25"),
		})
		for _, resources := range [][]corev1.ResourceName{{"cpu"}, {"memory"}, {oneOf[corev1.ResourceName](d, "ephemeral-storage", "hugepages-2Mi", "example.com/gpu")}} {
			if d.IntN(3) > 0 {
				c.LimitRanges = append(c.LimitRanges, createValid(t, func() (*corev1.LimitRange, error) {
					return env.Kube.CoreV1().LimitRanges(name).Create(ctx, d.limitRange(resources...), create)
				}))
			}
		}
		for range d.IntN(3) {
			c.Quotas = append(c.Quotas, createValid(t, func() (*corev1.ResourceQuota, error) {
				return env.Kube.CoreV1().ResourceQuotas(name).Create(ctx, d.quota(), create)
			}))
		}
		all = append(all, c)
	}

	verdicts := map[string]int{}
	for _, c := range all {
		// A quota is enforced once its controller has filled in the status.
		for _, quota := range c.Quotas {
			testenv.Eventually(t, "the quota to count", func() error {
				counted, err := env.Kube.CoreV1().ResourceQuotas(c.Tenant.Name).Get(ctx, quota.Name, get)
				testenv.Must(t, err)
				return expect.Diff(len(quota.Spec.Hard), len(counted.Status.Hard))
			})
		}
		for range podsInEach {
			c.Fission = &fission.Installation{FetcherVariables: []corev1.EnvVar{
				{Name: "FETCHER_MINCPU", Value: oneOf(d, "", "10m", "10m")}, {Name: "FETCHER_MAXCPU", Value: oneOf(d, "", "", "20m")},
				{Name: "FETCHER_MINMEM", Value: oneOf(d, "", "16Mi", "16Mi")}, {Name: "FETCHER_MAXMEM", Value: oneOf(d, "", "", "32Mi")},
			}}
			problem := podadmission.Judge(c).Problem
			// Admission reads from caches, so it trails the objects by a moment.
			testenv.Eventually(t, "the API server to agree in "+c.Tenant.Name, func() error {
				err := createPod(t, c.Tenant.Name, "default", podadmission.Fetcher(c.Fission.FetcherVariables), metav1.DryRunAll)
				if (err == nil) != (problem == nil) || (err != nil && strings.Contains(err.Error(), "service account")) {
					return fmt.Errorf("the verdict is %+v, and the API server answers: %w", problem, err)
				}
				return nil
			})
			if problem == nil {
				problem = &status.Problem{Reason: "admitted"}
			}
			verdicts[problem.Reason]++
		}
	}
	t.Log(verdicts)
	if len(verdicts) < 4 || verdicts["admitted"] < namespaces {
		t.Errorf("the cases are too much alike: %v", verdicts)
	}
}
