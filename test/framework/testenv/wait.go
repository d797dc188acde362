package testenv

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Timeout is how long helpers wait. It suits a loaded machine: speed is for the benchmarks to judge.
const Timeout = 60 * time.Second

// Eventually waits until check returns nil. Otherwise it ends the test with check's last error.
func Eventually(t testing.TB, what string, check func() error) {
	t.Helper()
	EventuallyWithin(t, Timeout, what, check)
}

// EventuallyWithin is Eventually with a timeout of its own.
func EventuallyWithin(t testing.TB, timeout time.Duration, what string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(timeout)
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 200*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("waited %s for %s: %v", timeout, what, err)
		}
		time.Sleep(pause)
	}
}

// Consistently ends the test if check returns an error at any time during a period.
func Consistently(t testing.TB, period time.Duration, what string, check func() error) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		over := time.Since(start) >= period
		if err := check(); err != nil {
			t.Fatalf("expected %s for %s, but after %s: %v", what, period, time.Since(start).Round(time.Millisecond), err)
		}
		if over {
			return
		}
	}
}

// Gone turns the results of a Get into nil if the object was not found, and into an error otherwise.
func Gone[T any](_ T, err error) error {
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err == nil:
		return errors.New("it exists")
	}
	return err
}

// WaitFor waits until the TenantNamespace's status describes its current generation and satisfies holds.
func (e *Env) WaitFor(t testing.TB, name, what string, holds func(*v1alpha1.TenantNamespace) bool) (tenant *v1alpha1.TenantNamespace) {
	t.Helper()
	Eventually(t, fmt.Sprintf("tenant %s to have %s", name, what), func() (err error) {
		t.Helper()
		if tenant, err = e.Tenants().Get(context.Background(), name, metav1.GetOptions{}); err != nil {
			return err
		}
		Must(t, e.statuses.check(tenant))
		if tenant.Status.ObservedGeneration != tenant.Generation || !holds(tenant) {
			return errors.New(Describe(tenant))
		}
		return nil
	})
	return tenant
}

// WaitPhase waits for a phase.
func (e *Env) WaitPhase(t testing.TB, name string, phase v1alpha1.Phase) *v1alpha1.TenantNamespace {
	t.Helper()
	return e.WaitFor(t, name, "phase "+string(phase), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == phase
	})
}

// WaitReason waits for a phase with a reason.
func (e *Env) WaitReason(t testing.TB, name string, phase v1alpha1.Phase, reason string) *v1alpha1.TenantNamespace {
	t.Helper()
	return e.WaitFor(t, name, fmt.Sprintf("phase %s (%s)", phase, reason), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == phase && tenant.Status.Reason == reason
	})
}

// WaitCondition waits for a condition to have a status, and returns that condition.
func (e *Env) WaitCondition(t testing.TB, name, conditionType string, status metav1.ConditionStatus) metav1.Condition {
	t.Helper()
	tenant := e.WaitFor(t, name, fmt.Sprintf("%s=%s", conditionType, status), func(tenant *v1alpha1.TenantNamespace) bool {
		return meta.IsStatusConditionPresentAndEqual(tenant.Status.Conditions, conditionType, status)
	})
	return *meta.FindStatusCondition(tenant.Status.Conditions, conditionType)
}

// WaitTenantGone waits until there is no TenantNamespace of that name.
func (e *Env) WaitTenantGone(t testing.TB, name string) {
	t.Helper()
	Eventually(t, "tenant "+name+" to be gone", func() error {
		tenant, err := e.Tenants().Get(context.Background(), name, metav1.GetOptions{})
		if err == nil {
			return errors.New(Describe(tenant))
		}
		return Gone(tenant, err)
	})
}

// WaitNamespaceGone waits until there is no namespace of that name. A deletion takes about five seconds.
func (e *Env) WaitNamespaceGone(t testing.TB, name string) {
	t.Helper()
	Eventually(t, "namespace "+name+" to be gone", func() error {
		namespace, err := e.Kube.CoreV1().Namespaces().Get(context.Background(), name, metav1.GetOptions{})
		if err == nil {
			return fmt.Errorf("it is %s: %v", namespace.Status.Phase, namespace.Status.Conditions)
		}
		return Gone(namespace, err)
	})
}
