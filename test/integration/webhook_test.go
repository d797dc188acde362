package integration

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func rule(operation admissionv1.OperationType, group, resource string) []admissionv1.RuleWithOperations {
	return []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{operation},
		Rule:       admissionv1.Rule{APIGroups: []string{group}, APIVersions: []string{"*"}, Resources: []string{resource}},
	}}
}

// webhook registers a webhook that admits each request once hold has returned.
func webhook(t *testing.T, hook admissionv1.ValidatingWebhook, hold func(*reviewv1.AdmissionRequest)) (remove func()) {
	t.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review reviewv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&review) == nil {
			hold(review.Request)
			review.Response = &reviewv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
			_ = json.NewEncoder(w).Encode(review)
		}
	}))
	t.Cleanup(server.Close)
	hook.SideEffects, hook.AdmissionReviewVersions = new(admissionv1.SideEffectClassNone), []string{"v1"}
	hook.ClientConfig = admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})}
	hooks, name := env.Kube.AdmissionregistrationV1().ValidatingWebhookConfigurations(), unique("hook")
	_, err := hooks.Create(t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Webhooks: []admissionv1.ValidatingWebhook{hook},
	}, metav1.CreateOptions{})
	testenv.Must(t, err)
	return func() { testenv.Must(t, hooks.Delete(t.Context(), name, metav1.DeleteOptions{})) }
}

// The API server looks for finalizers before admission, and not again.
func TestADeletionThatOvertakesTheFinalizerLeavesNothing(t *testing.T) {
	c := env.StartController(t)
	name := unique("overtaken")
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "patch", Tenant: name}, faultproxy.Hang())
	var probed atomic.Bool
	active := make(chan struct{})
	defer webhook(t, admissionv1.ValidatingWebhook{
		Name: "slow.example.com", TimeoutSeconds: new(int32(30)), Rules: rule(admissionv1.Delete, v1alpha1.SchemeGroupVersion.Group, "tenantnamespaces"),
		ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"test": name}},
	}, func(request *reviewv1.AdmissionRequest) {
		if probed.Store(true); !*request.DryRun {
			lift()
			select {
			case <-active:
			case <-t.Context().Done():
			}
		}
	})()
	env.CreateTenant(t, name, func(r *v1alpha1.TenantNamespace) { r.Labels = map[string]string{"test": name} })
	testenv.Eventually(t, "the webhook is called", func() error {
		if err := env.Tenants().Delete(t.Context(), name, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}); err != nil || probed.Load() {
			return err
		}
		return errors.New("not yet")
	})

	deleted := make(chan error, 1)
	go func() { deleted <- env.Tenants().Delete(t.Context(), name, metav1.DeleteOptions{}) }()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	close(active)
	testenv.Must(t, <-deleted)
	waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonOffboarded)
	waitRevoked(t, name)
	wantNoRecord(t, name)
	if patches := c.Proxy.Requests(faultproxy.Match{Verb: "patch", Resource: "tenantnamespaces", Name: name}); len(patches) != 1 {
		t.Errorf("the finalizer held the record after all: %v", patches)
	}
}
