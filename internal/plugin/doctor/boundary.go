package doctor

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/internal/boundary"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// checkBoundary looks for the policies that keep tenants apart, and for what was there before them.
func (e *exam) checkBoundary(ctx context.Context) error {
	if !e.installed {
		return nil
	}
	for _, check := range []func(context.Context) error{e.checkPolicies, e.checkStoredObjects, e.checkServices} {
		if err := check(ctx); err != nil {
			return err
		}
	}
	for _, tenant := range e.tenants {
		in := e.around().Input(tenant)
		for _, role := range plan.Roles {
			if bar := in.Bar(role); bar != nil && in.Bindings[plan.RoleName(role)] != nil {
				e.add(Problem, bar.Message+".", "Tenant %s has members with the role %s, who can reach other tenants (%s).", tenant.Name, role, bar.Reason)
			}
		}
	}
	e.passUnlessFound("The admission policies are installed, and nothing that is stored breaks their rules.")
	return nil
}

func (e *exam) checkPolicies(ctx context.Context) error {
	admission, ours := e.client.Kube.AdmissionregistrationV1(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=fission-tenancy"}
	policies, policiesErr := admission.ValidatingAdmissionPolicies().List(ctx, ours)
	bindings, bindingsErr := admission.ValidatingAdmissionPolicyBindings().List(ctx, ours)
	if err := cmp.Or(policiesErr, bindingsErr); apierrors.IsForbidden(err) {
		e.add(Warning, "", "You may not list the admission policies, so it was not checked that they are installed.")
		return nil
	} else if err != nil {
		return err
	}
	defined, bound := sets.New[string](), sets.New[string]()
	for _, policy := range policies.Items {
		defined.Insert(policy.Name)
	}
	for _, binding := range bindings.Items {
		bound.Insert(binding.Spec.PolicyName)
	}
	if missing := sets.New(boundary.Policies...).Difference(defined.Intersection(bound)); missing.Len() > 0 {
		e.add(Problem, "Install the chart with security.admissionPolicies=true.",
			"Tenants are not safe from each other, since these admission policies or their bindings are missing: %s.", status.Names(sets.List(missing)))
	}
	return nil
}

// checkStoredObjects leaves out the namespaces that are no tenants, which are the administrators' to answer for.
func (e *exam) checkStoredObjects(ctx context.Context) error {
	breaches := map[string][]boundary.Breach{}
	for _, kind := range boundary.Kinds {
		byNamespace, err := e.client.Objects(ctx, kind.Resource)
		if err != nil {
			return err
		}
		for namespace, objects := range byNamespace {
			for _, object := range objects {
				breaches[namespace] = append(breaches[namespace], boundary.Breaches(kind.Name, object)...)
			}
		}
	}
	for _, tenant := range e.tenants {
		grant, _ := marks.GrantOf(e.namespaces[tenant.Name])
		for _, breach := range boundary.Describe(breaches[tenant.Name], grant) {
			e.add(Problem, "Mend or delete it. It stays in force until then.", "In tenant %s, %s can reach beyond the tenant, and would be refused today.", tenant.Name, breach)
		}
	}
	return nil
}

// checkServices finds, in any namespace, the Services to which the router sends another namespace's calls.
func (e *exam) checkServices(ctx context.Context) error {
	byNamespace, err := e.client.Metadata(ctx, corev1.SchemeGroupVersion.WithResource("services"), metav1.ListOptions{LabelSelector: fission.LabelFunctionNamespace})
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		for _, service := range byNamespace[namespace] {
			victim := service.GetLabels()[fission.LabelFunctionNamespace]
			if home, _ := e.setup.Fission.PodNamespaces(victim); home != namespace {
				e.add(Problem, "Delete the Service, and take the label off any Function or Environment that gave it.",
					"Service %s/%s has the label %s=%s, and can take the calls of that namespace's functions.", namespace, service.GetName(), fission.LabelFunctionNamespace, victim)
			}
		}
	}
	return err
}
