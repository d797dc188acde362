package fissionapi

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

func TestCopiesShareNothing(t *testing.T) {
	const document = `{
		"metadata": {"labels": {"key": "old"}},
		"spec": {
			"methods": ["old"], "functionref": {"functionweights": {"key": 1}}, "idletimeout": 1,
			"corsConfig": {"allowOrigins": ["old"], "allowMethods": ["old"], "allowHeaders": ["old"], "exposeHeaders": ["old"]}
		},
		"items": [{"metadata": {"name": "old"}}]
	}`
	// Decoding writes through every map, slice and pointer that is already there.
	changed := strings.NewReplacer("old", "new", "1", "2").Replace(document)
	decode := func(text string, into runtime.Object) runtime.Object {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
		return into
	}
	for _, empty := range []runtime.Object{&HTTPTrigger{}, &Function{}, &Environment{}, &Package{}, &list[*Package]{}} {
		want, original := decode(document, empty.DeepCopyObject()), decode(document, empty)
		copied := original.DeepCopyObject()
		if !reflect.DeepEqual(copied, want) {
			t.Errorf("the copy is %+v, want %+v", copied, want)
		}
		if decode(changed, copied); !reflect.DeepEqual(original, want) {
			t.Errorf("changing the copy made the original %+v", original)
		}
	}
}
