package watch

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestAListIsReadItemByItemAndNeverCutShort(t *testing.T) {
	const whole = `{"kind":"List","items":[{"metadata":{"name":"a"}},{"metadata":{"name":"b"},"data":{"items":"]}"}}],"metadata":{"resourceVersion":"7","continue":"c"}}`
	var names []string
	note := func(item *corev1.ConfigMap) { names = append(names, item.Name) }
	list, err := decodeList(strings.NewReader(whole), note)
	expect.Equal(t, nil, err)
	expect.Equal(t, []string{"a", "b", "7", "c"}, append(names, list.ResourceVersion, list.Continue))

	// A cache that took part of a list for all of it would have the controller make again, or forget, the rest.
	for length := range len(whole) {
		if _, err := decodeList(strings.NewReader(whole[:length]), note); err == nil {
			t.Errorf("%s passed for a whole list", whole[:length])
		}
	}

	list, err = decodeList(strings.NewReader(`{"items":null,"metadata":{"resourceVersion":"8"}}`), note)
	expect.Equal(t, nil, err)
	expect.Equal(t, "8", list.ResourceVersion)
}
