package cache

import (
	"bytes"
	"strconv"
	"time"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// message is an object of a built-in kind.
type message interface {
	metav1.Object
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// stencil is an encoded object with holes where its tenant's name was. But for that
// name and what the server assigns, all tenants' objects are alike, and so share one shape.
type stencil struct {
	uid     types.UID
	created int64
	shape   unique.Handle[string]
}

// A name is ASCII, so it never overlaps these.
var (
	escape  = []byte{0xff}
	escaped = []byte{0xff, 0xfe}
	hole    = []byte{0xff, 0xfd}
)

// cut leaves the object as it found it. A version of zero stays in the shape.
func cut(object message, tenant string, version uint64) (stencil, error) {
	uid, created := object.GetUID(), object.GetCreationTimestamp()
	defer object.SetUID(uid)
	defer object.SetCreationTimestamp(created)
	defer object.SetResourceVersion(object.GetResourceVersion())
	object.SetUID("")
	object.SetCreationTimestamp(metav1.Time{})
	if version != 0 {
		object.SetResourceVersion("")
	}
	encoded, err := object.Marshal()
	encoded = bytes.ReplaceAll(bytes.ReplaceAll(encoded, escape, escaped), []byte(tenant), hole)
	return stencil{uid: uid, created: created.Unix(), shape: unique.Make(string(encoded))}, err
}

// fill makes an empty object the one that was cut.
func (s stencil) fill(object message, tenant string, version uint64) error {
	encoded := bytes.ReplaceAll([]byte(s.shape.Value()), hole, []byte(tenant))
	if err := object.Unmarshal(bytes.ReplaceAll(encoded, escaped, escape)); err != nil {
		return err
	}
	object.SetUID(s.uid)
	object.SetCreationTimestamp(metav1.NewTime(time.Unix(s.created, 0)))
	if version != 0 {
		object.SetResourceVersion(strconv.FormatUint(version, 10))
	}
	return nil
}
