package testenv

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Rule matches one operation on one resource.
func Rule(operation admissionv1.OperationType, group, resource string) []admissionv1.RuleWithOperations {
	return []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{operation},
		Rule:       admissionv1.Rule{APIGroups: []string{group}, APIVersions: []string{"*"}, Resources: []string{resource}},
	}}
}

// Webhook registers a webhook that admits each request once hold has returned.
func (e *Env) Webhook(t testing.TB, hook admissionv1.ValidatingWebhook, hold func(*reviewv1.AdmissionRequest)) (remove func()) {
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
	hooks := e.Kube.AdmissionregistrationV1().ValidatingWebhookConfigurations()
	created, err := hooks.Create(t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "hook-"}, Webhooks: []admissionv1.ValidatingWebhook{hook},
	}, metav1.CreateOptions{})
	Must(t, err)
	return func() { Must(t, hooks.Delete(t.Context(), created.Name, metav1.DeleteOptions{})) }
}

// DeleteSlowly deletes an object of one of our resources, and runs meanwhile while that waits in admission. The API
// server looks for finalizers before admission and not again, so one that is added meanwhile holds nothing.
func (e *Env) DeleteSlowly(t testing.TB, resource, namespace, name string, meanwhile func()) {
	t.Helper()
	var probed atomic.Bool
	arrived, arrive := context.WithCancel(t.Context())
	released, release := context.WithCancel(t.Context())
	defer release()
	defer e.Webhook(t, admissionv1.ValidatingWebhook{
		Name: "slow.example.com", TimeoutSeconds: new(int32(30)), Rules: Rule(admissionv1.Delete, v1alpha1.SchemeGroupVersion.Group, resource),
		MatchConditions: []admissionv1.MatchCondition{{Name: "this-one", Expression: fmt.Sprintf("oldObject.metadata.name == %q", name)}},
	}, func(request *reviewv1.AdmissionRequest) {
		if probed.Store(true); !*request.DryRun {
			arrive()
			<-released.Done()
		}
	})()
	client := e.Dynamic.Resource(v1alpha1.SchemeGroupVersion.WithResource(resource)).Namespace(namespace)
	Eventually(t, "the webhook is called", func() error {
		if err := client.Delete(t.Context(), name, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}); err != nil || probed.Load() {
			return err
		}
		return errors.New("not yet")
	})

	deleted := make(chan error, 1)
	go func() {
		defer arrive()
		deleted <- client.Delete(t.Context(), name, metav1.DeleteOptions{})
	}()
	<-arrived.Done()
	meanwhile()
	release()
	Must(t, <-deleted)
}
