package routes

import "k8s.io/apimachinery/pkg/util/sets"

// capacity is the size in bytes that the stored table may reach. By default etcd takes objects of up to 1.5 MiB.
const capacity = 1_500_000

// space counts the bytes that are left in the stored table, so that a tenant that does not fit fails by itself.
type space struct {
	left int
	// shared has the keys that are counted already, of those that many entries can have in common.
	shared sets.Set[string]
}

// spaceBeside returns the space that a table leaves. It does not count tenants that hold nothing.
func spaceBeside(table *Table) space {
	s := space{left: capacity, shared: sets.New[string]()}
	for tenant, entries := range table.held {
		s.left -= ownBytes(tenant, entries)
	}
	for key := range table.index {
		if isBelow(key) {
			s.shared.Insert(key)
			s.left -= keyBytes(key)
		}
	}
	return s
}

// growth says how many bytes more the table needs once a tenant has other entries.
func (s *space) growth(tenant string, had, wanted []string) int {
	bytes := ownBytes(tenant, wanted) - ownBytes(tenant, had)
	for _, entry := range wanted {
		for _, key := range keys(entry)[1:] {
			if !s.shared.Has(key) {
				bytes += keyBytes(key)
			}
		}
	}
	return bytes
}

func (s *space) take(entries []string, bytes int) {
	s.left -= bytes
	for _, entry := range entries {
		s.shared.Insert(keys(entry)[1:]...)
	}
}

// takeLine makes room for a tenant that holds nothing, if there is any.
func (s *space) takeLine(tenant string) bool {
	fits := s.left >= lineBytes(tenant)
	if fits {
		s.left -= lineBytes(tenant)
	}
	return fits
}

func keyBytes(key string) int { return len(key) + len(`"":1,`) }

func lineBytes(tenant string) int { return len(tenant) + len(`"":"",`) }

func ownBytes(tenant string, entries []string) int {
	if len(entries) == 0 {
		return 0
	}
	bytes := lineBytes(tenant) + len(abridge(tenant, entries))
	for _, entry := range entries {
		bytes += keyBytes(entry)
	}
	return bytes
}
