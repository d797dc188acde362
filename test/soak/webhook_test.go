package soak

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// webhook is somebody else's. It labels what the controller makes in some namespaces, and at times refuses its writes there.
type webhook struct{ mood atomic.Int32 }

const (
	admitting int32 = iota
	denying
	broken
)

func startWebhook(t *testing.T, prefix string, namespaces []string) *webhook {
	hook := &webhook{}
	server := httptest.NewTLSServer(hook)
	t.Cleanup(server.Close)
	hooks, name := env.Kube.AdmissionregistrationV1().MutatingWebhookConfigurations(), prefix+"hook"
	testenv.Must(t, errorOf(hooks.Create(t.Context(), &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "scanner.example.com", SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
			ClientConfig: admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.OperationAll},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: written},
			}},
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
				// The list must not be empty.
				{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: append(namespaces, name)},
			}},
			MatchConditions: []admissionv1.MatchCondition{{
				Name: "controller", Expression: fmt.Sprintf("request.userInfo.username == 'system:serviceaccount:%s:%s'", testenv.ControllerNamespace, testenv.ControllerAccount),
			}},
		}},
	}, metav1.CreateOptions{})))
	t.Cleanup(func() { testenv.Must(t, hooks.Delete(context.Background(), name, metav1.DeleteOptions{})) })
	return hook
}

func (h *webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review reviewv1.AdmissionReview
	mood := h.mood.Load()
	if json.NewDecoder(r.Body).Decode(&review) != nil || mood == broken {
		http.Error(w, "out of order", http.StatusInternalServerError)
		return
	}
	response := &reviewv1.AdmissionResponse{UID: review.Request.UID, Allowed: mood == admitting}
	if response.Allowed && review.Request.Operation == reviewv1.Create {
		response.PatchType, response.Patch = new(reviewv1.PatchTypeJSONPatch), []byte(`[{"op":"add","path":"/metadata/labels/scanned","value":"true"}]`)
	}
	review.Request, review.Response = nil, response
	_ = json.NewEncoder(w).Encode(review) // It fails only if the API server has gone.
}
