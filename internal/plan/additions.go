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

// On lists, sorted, the additions that a namespace or an account has now: those in its ledger,
// and those of a that are still there. pullSecrets are those of an account.
func (a Additions) On(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) (added Additions) {
	book, _ := readLedger("", object) // An edit of the object reports it.
	book = a.recalled(book, object, pullSecrets)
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

// Namespace returns a copy of a namespace whose ledger has the additions again that it had lost. The values that they replaced stay lost.
func (a Additions) Namespace(current *corev1.Namespace) *corev1.Namespace {
	mended := current.DeepCopy()
	a.mend(&mended.ObjectMeta, nil)
	return mended
}

// Account does for an account what Namespace does for a namespace.
func (a Additions) Account(current *corev1.ServiceAccount) *corev1.ServiceAccount {
	mended := current.DeepCopy()
	a.mend(&mended.ObjectMeta, mended.ImagePullSecrets)
	return mended
}

func (a Additions) mend(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) {
	if book, problem := readLedger("", object); problem == nil {
		a.recalled(book, object, pullSecrets).write(object)
	}
}

func (a Additions) recalled(book ledger, object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) ledger {
	if len(a) == 0 {
		return book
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
	return book
}

// addition is a digest, since the values may be long. It covers the value, so that one which was put back is not taken for ours.
func addition(object *metav1.ObjectMeta, field, key, value string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{object.Namespace, object.Name, field, key, value}, "\x00")))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}
