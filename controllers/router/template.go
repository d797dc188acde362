package router

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// compileTemplate compiles a path with {name} or {name:regexp} variables. It returns nil for a path with none.
func compileTemplate(path string, exact bool) (*regexp.Regexp, error) {
	if !strings.Contains(path, "{") {
		return nil, nil
	}
	var expression strings.Builder
	expression.WriteString("^")
	for rest := path; rest != ""; {
		literal, opened, found := strings.Cut(rest, "{")
		expression.WriteString(regexp.QuoteMeta(literal))
		if !found {
			break
		}
		end := closingBrace(opened)
		if end < 0 {
			return nil, fmt.Errorf("path %q has a { that is never closed", path)
		}
		group, err := captureGroup(opened[:end])
		if err != nil {
			return nil, fmt.Errorf("path %q: %w", path, err)
		}
		expression.WriteString(group)
		rest = opened[end+1:]
	}
	if exact {
		expression.WriteString("$")
	}
	template, err := regexp.Compile(expression.String())
	if err != nil {
		return nil, fmt.Errorf("path %q: %w", path, err)
	}
	return template, nil
}

// closingBrace finds the } that ends a variable, past those of counts such as [0-9]{4}.
func closingBrace(opened string) int {
	nested := 0
	for i, char := range opened {
		switch {
		case char == '{':
			nested++
		case char == '}' && nested == 0:
			return i
		case char == '}':
			nested--
		}
	}
	return -1
}

var variableName = regexp.MustCompile(`^\w+$`)

// captureGroup checks each part alone, so that none can close the group and escape the path around it.
func captureGroup(variable string) (string, error) {
	name, pattern, found := strings.Cut(variable, ":")
	if !found {
		pattern = "[^/]+"
	}
	if !variableName.MatchString(name) {
		return "", fmt.Errorf("variable name %q must be letters, digits and underscores", name)
	}
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return "", fmt.Errorf("variable %s: %w", name, err)
	}
	return "(?P<" + name + ">" + pattern + ")", nil
}
