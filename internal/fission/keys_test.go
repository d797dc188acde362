package fission

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const master = "0123456789abcdef0123456789abcdef"

func derive(t *testing.T, master, oldMaster, namespace string) map[string][]byte {
	t.Helper()
	keys, err := DeriveKeys([]byte(master), []byte(oldMaster), namespace)
	if err != nil {
		t.Fatal(err)
	}
	return keys
}

// The fetcherKey is one that Fission 1.27.0 wrote; the others are from an independent HKDF.
func TestKeysAreThoseThatFissionDerives(t *testing.T) {
	want := map[string][]byte{
		"fetcherKey": []byte("53dad842c2f8e4e27593dc161acd0e456593ef85975273a2fdd65163818eade8"),
		"builderKey": []byte("1db1ec71a503571e97ae4816b271b8c4abeda50634018c181df727e07bb5dbe4"),
		"storageKey": []byte("f9c9be0d1ede290c4fd8656f6074c57393fe2f6ed40a9a18aae310b2862a08fa"),
	}
	if diff := cmp.Diff(want, derive(t, master, "", "default")); diff != "" {
		t.Error(diff)
	}
}

func TestAnOldMasterGivesEachKeyATwin(t *testing.T) {
	want := derive(t, "the new master", "", "team")
	for name, key := range derive(t, master, "", "team") {
		want[name+"Old"] = key
	}
	got := derive(t, "the new master", master, "team")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(got)), slices.Sorted(slices.Values(KeyNames()))); diff != "" {
		t.Errorf("KeyNames: %s", diff)
	}
}
