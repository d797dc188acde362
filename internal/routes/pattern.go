package routes

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// pattern is a path as the router matches it, with {name} and {name:regexp} for variables.
type pattern struct {
	text string
	// exact is false where all that follows the path matches too.
	exact bool

	compiled bool
	program  *syntax.Prog
}

// alphabet has the characters that an example path is made of, the most readable first, besides those that the patterns name.
const alphabet = "x0X/-._~"

// maxStates bounds the search, since a tenant writes the patterns.
const maxStates = 100_000

var variable = regexp.MustCompile(`[{]([^{}:]*)(:(?:[^{}]|[{][^{}]*[}])*)?[}]`)

// compile returns nil for a pattern that the router would not register either.
func (p *pattern) compile() *syntax.Prog {
	if p.compiled {
		return p.program
	}
	p.compiled = true
	expression, rest := "", p.text
	for at := variable.FindStringSubmatchIndex(rest); at != nil; at = variable.FindStringSubmatchIndex(rest) {
		inner := "[^/]+"
		if at[4] >= 0 {
			inner = rest[at[4]+1 : at[5]]
		}
		expression += regexp.QuoteMeta(rest[:at[0]]) + "(?:" + inner + ")"
		rest = rest[at[1]:]
	}
	if expression += regexp.QuoteMeta(rest); !p.exact {
		expression += ".*"
	}
	if escapes(p.text) {
		expression = "/.*"
	}
	if parsed, err := syntax.Parse(expression, syntax.Perl); err == nil {
		p.program, _ = syntax.Compile(parsed.Simplify()) // Whatever parses compiles.
	}
	return p.program
}

// meet returns a path that both patterns match, by running their two automata side by side.
func (p *pattern) meet(other *pattern) (path string, found bool) {
	if !strings.Contains(p.text+other.text, "{") {
		short, long := p, other
		if len(short.text) > len(long.text) {
			short, long = long, short
		}
		return long.text, short.text == long.text || (!short.exact && strings.HasPrefix(long.text, short.text))
	}
	a, b := p.compile(), other.compile()
	if a == nil || b == nil {
		return "", false
	}

	type state struct{ a, b uint32 }
	start := state{uint32(a.Start), uint32(b.Start)}
	paths, queue := map[state]string{start: ""}, []state{start}
	visit := func(next state, path string) {
		if _, seen := paths[next]; !seen && len(paths) < maxStates {
			paths[next], queue = path, append(queue, next)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		now := queue[0]
		path, x, y := paths[now], &a.Inst[now.a], &b.Inst[now.b]
		switch stepsA, stepsB := freeSteps(x), freeSteps(y); {
		case len(stepsA) > 0:
			for _, next := range stepsA {
				visit(state{next, now.b}, path)
			}
		case len(stepsB) > 0:
			for _, next := range stepsB {
				visit(state{now.a, next}, path)
			}
		case x.Op == syntax.InstMatch && y.Op == syntax.InstMatch:
			return path, true
		default:
			// Where two classes of characters meet, they do at a bound of one of them.
			for _, char := range alphabet + string(x.Rune) + string(y.Rune) {
				if x.MatchRune(char) && y.MatchRune(char) {
					visit(state{x.Out, y.Out}, path+string(char))
					break
				}
			}
		}
	}
	return "", false
}

// freeSteps lists where an instruction leads without reading a character. Assertions such as \b are taken to hold.
func freeSteps(instruction *syntax.Inst) []uint32 {
	switch instruction.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return []uint32{instruction.Out, instruction.Arg}
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		return []uint32{instruction.Out}
	default:
		return nil
	}
}
