package queue

import "strings"

// fair orders the keys of a Queue. Namespaces take turns, so that one with thousands of objects delays no other.
// Keys that are no NAMESPACE/NAME count as those of one namespace. The work queue locks around each method.
type fair struct {
	// turns has each namespace that has keys, the next one first.
	turns []string
	keys  map[string][]string
	size  int
}

func (*fair) Touch(string) {}

func (f *fair) Len() int { return f.size }

func (f *fair) Push(key string) {
	namespace := key[:strings.IndexByte(key, '/')+1]
	if len(f.keys[namespace]) == 0 {
		f.turns = append(f.turns, namespace)
	}
	f.keys[namespace] = append(f.keys[namespace], key)
	f.size++
}

func (f *fair) Pop() string {
	namespace := f.turns[0]
	key, rest := f.keys[namespace][0], f.keys[namespace][1:]
	f.turns, f.size = f.turns[1:], f.size-1
	if len(rest) == 0 {
		delete(f.keys, namespace)
	} else {
		f.keys[namespace], f.turns = rest, append(f.turns, namespace)
	}
	return key
}
