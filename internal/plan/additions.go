package plan

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Additions identifies the entries that guardrails have put on one object or several. It is kept in the tenant's
// status, so that an entry does not pass for somebody else's, and stay for good, once the object's ledger is removed.
type Additions []string

// AdditionsTo lists, sorted, what the ledger of a namespace or of an account says was put on it.
func AdditionsTo(object *metav1.ObjectMeta) (added Additions) {
	book, _ := readLedger("", object) // An edit of the object reports it.
	note := func(field string, current map[string]string, former formerValues) {
		for key, before := range former {
			if value, set := current[key]; set && (before == nil || *before != value) {
				added = append(added, addition(object, field, key, value))
			}
		}
	}
	note("labels", object.Labels, book.Labels)
	note("annotations", object.Annotations, book.Annotations)
	for _, name := range book.ImagePullSecrets {
		added = append(added, addition(object, "imagePullSecrets", name, ""))
	}
	slices.Sort(added)
	return added
}

// Recall puts back into an object's ledger those of the additions that it has lost, which changes the object.
// The values that they replaced are lost for good. pullSecrets are those of an account.
func (a Additions) Recall(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) {
	book, problem := readLedger("", object)
	if problem != nil || len(a) == 0 {
		return
	}
	recall := func(field string, current map[string]string, former formerValues) formerValues {
		for key, value := range current {
			if _, known := former[key]; !known && slices.Contains(a, addition(object, field, key, value)) {
				former = overlay(formerValues{key: nil}, former)
			}
		}
		return former
	}
	book.Labels, book.Annotations = recall("labels", object.Labels, book.Labels), recall("annotations", object.Annotations, book.Annotations)
	for _, secret := range pullSecrets {
		if !slices.Contains(book.ImagePullSecrets, secret.Name) && slices.Contains(a, addition(object, "imagePullSecrets", secret.Name, "")) {
			book.ImagePullSecrets = append(book.ImagePullSecrets, secret.Name)
		}
	}
	book.write(object)
}

// addition is a digest, since the values may be long. It covers the value, so that one which was put back is not taken for ours.
func addition(object *metav1.ObjectMeta, field, key, value string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{object.Namespace, object.Name, field, key, value}, "\x00")))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}
