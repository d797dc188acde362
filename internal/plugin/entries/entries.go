package entries

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Entries holds values by their paths. No value is empty.
type Entries map[string]string

// Add adds the values of an API type or a map, under a prefix that may be empty. It goes
// by their JSON, so that no field is overlooked. A list counts as one value, in any order.
func (e Entries) Add(prefix string, value any) Entries {
	text, _ := json.Marshal(value) // API types and maps of strings always marshal.
	var tree any
	_ = json.Unmarshal(text, &tree)
	e.add(prefix, tree)
	return e
}

func (e Entries) add(path string, tree any) {
	switch tree := tree.(type) {
	case nil:
	case map[string]any:
		for key, value := range tree {
			e.add(strings.TrimPrefix(path+"."+key, "."), value)
		}
	case []any:
		items := sets.New[string]()
		for _, item := range tree {
			items.Insert(fmt.Sprint(item))
		}
		if len(items) > 0 {
			e.add(path, strings.Join(sets.List(items), ", "))
		}
	default:
		e[path] = cmp.Or(fmt.Sprint(tree), `""`)
	}
}

// AddGuardrails adds guardrails under the paths by which spec.unset knows them. A member may have several roles.
func (e Entries) AddGuardrails(guardrails []plan.Entry) Entries {
	for _, entry := range guardrails {
		e[entry.Path] = strings.TrimPrefix(e[entry.Path]+", "+cmp.Or(entry.Value, `""`), ", ")
	}
	return e
}

// Change is an entry that comes, goes or gets another value. From or To is empty where there is none.
type Change struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

func (c Change) String() string {
	switch {
	case c.From == "":
		return "+ " + c.Path + ": " + c.To
	case c.To == "":
		return "- " + c.Path + ": " + c.From
	default:
		return "~ " + c.Path + ": " + c.From + " → " + c.To
	}
}

// Compare returns the changes from one list to another, sorted by path.
func Compare(before, after Entries) []Change {
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(sets.KeySet(before).Union(sets.KeySet(after)))) {
		if before[path] != after[path] {
			changes = append(changes, Change{path, before[path], after[path]})
		}
	}
	return changes
}
