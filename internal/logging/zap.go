package logging

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// Escape returns a logger that passes every message, key and value through
// EscapeText on its way to log. A nil log discards them.
func Escape(log *zap.Logger) *zap.Logger {
	if log == nil {
		return zap.NewNop()
	}
	return log.WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core {
		if _, escapes := core.(escapingCore); escapes {
			return core
		}
		return escapingCore{core}
	}))
}

// escapingCore works on entries rather than on encoded lines, since an embedding program brings its own encoder.
type escapingCore struct{ zapcore.Core }

func (c escapingCore) With(fields []zapcore.Field) zapcore.Core {
	return escapingCore{c.Core.With(escapeFields(fields))}
}

func (c escapingCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(entry.Level) {
		return checked.AddCore(entry, c)
	}
	return checked
}

func (c escapingCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	entry.Message, entry.LoggerName = EscapeText(entry.Message), EscapeText(entry.LoggerName)
	// Sampling, and the levels of a tee's branches, take effect in Check alone.
	if checked := c.Core.Check(entry, nil); checked != nil {
		checked.ErrorOutput = os.Stderr
		checked.Write(escapeFields(fields)...)
	}
	return nil
}

// escapeFields leaves a harmless field as it is, so that it keeps its type.
func escapeFields(fields []zapcore.Field) []zapcore.Field {
	escaped := make([]zapcore.Field, 0, len(fields))
	for _, field := range fields {
		// One field can yield several entries, as an error with causes does.
		encoded := zapcore.NewMapObjectEncoder()
		field.AddTo(encoded)
		entries, changed := escapeMap(encoded.Fields)
		if !changed {
			escaped = append(escaped, field)
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			escaped = append(escaped, zap.Any(key, entries[key]))
		}
	}
	return escaped
}

func escapeMap(entries map[string]any) (escaped map[string]any, changed bool) {
	escaped = make(map[string]any, len(entries))
	for key, value := range entries {
		escapedKey := EscapeText(key)
		escapedValue, valueChanged := escapeValue(value)
		escaped[escapedKey], changed = escapedValue, changed || valueChanged || escapedKey != key
	}
	return escaped, changed
}

func escapeValue(value any) (escaped any, changed bool) {
	switch value := value.(type) {
	case nil, bool, int64, float64:
		return value, false
	case string:
		text := EscapeText(value)
		return text, text != value
	case map[string]any:
		return escapeMap(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			escapedItem, itemChanged := escapeValue(item)
			items[i], changed = escapedItem, changed || itemChanged
		}
		return items, changed
	}
	// zap writes any other value as JSON, which has only the types above.
	var generic any
	if encoded, err := json.Marshal(value); err != nil || json.Unmarshal(encoded, &generic) != nil {
		generic = fmt.Sprint(value)
	}
	return escapeValue(generic)
}
