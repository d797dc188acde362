package cache

import (
	"math/rand/v2"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestAStencilGivesBackAnyObject(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Short names also turn up among protobuf's own tags and lengths.
	for _, tenant := range []string{"a", "2", "b", "aa", "team-a"} {
		pieces := [][]byte{escape, escaped, hole, {0xfe}, {0xfd}, []byte(tenant), []byte(tenant[:1])}
		for version := range uint64(200) {
			want := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: "keys"}, Data: map[string][]byte{tenant: {0}}}
			if version > 0 {
				want.UID, want.ResourceVersion, want.CreationTimestamp = "uid", strconv.FormatUint(version, 10), metav1.Unix(random.Int64N(1<<32), 0)
			}
			for range random.IntN(200) {
				want.Data[tenant] = append(want.Data[tenant], pieces[random.IntN(len(pieces))]...)
			}
			given, got := want.DeepCopy(), &corev1.Secret{}
			held, err := cut(given, tenant, version)
			if err == nil {
				err = held.fill(got, tenant, version)
			}
			if err != nil || !equality.Semantic.DeepEqual(got, want) || !equality.Semantic.DeepEqual(given, want) {
				t.Fatalf("%v\nbecame %v\nand came back as %v (%v)", want, given, got, err)
			}
		}
	}
}

func TestTenantsShareTheShapeOfTheirObjects(t *testing.T) {
	var held []stencil
	for i, tenant := range []string{"team-a", "team-b"} {
		one, err := cut(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
			Namespace: tenant, Name: "fission-fetcher", Labels: map[string]string{"tenant": tenant},
			UID: types.UID(strconv.Itoa(i)), ResourceVersion: strconv.Itoa(i + 1), CreationTimestamp: metav1.Unix(int64(i), 0),
		}}, tenant, uint64(i+1))
		if err != nil {
			t.Fatal(err)
		}
		held = append(held, one)
	}
	if held[0].shape != held[1].shape {
		t.Errorf("the shapes are %q and %q", held[0].shape.Value(), held[1].shape.Value())
	}
}
