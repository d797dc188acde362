package logging

import (
	"context"
	"errors"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
)

// NewContext has client-go, and whoever else calls klog.FromContext, write to log through Escape.
func NewContext(ctx context.Context, log *zap.Logger) context.Context {
	return klog.NewContext(ctx, zapr.NewLogger(Escape(log)))
}

// FromContext is klog.FromContext for a context whose logger may be a caller's own. What it logs is escaped.
func FromContext(ctx context.Context) logr.Logger {
	log := klog.FromContext(ctx)
	if log.GetSink() == nil {
		return log
	}
	// The depth is that of escapingSink's methods.
	return log.WithSink(escapingSink{log.WithCallDepth(1).GetSink()})
}

type escapingSink struct{ logr.LogSink }

func (s escapingSink) Info(level int, message string, keysAndValues ...any) {
	s.LogSink.Info(level, EscapeText(message), escapeAll(keysAndValues)...)
}

func (s escapingSink) Error(err error, message string, keysAndValues ...any) {
	if err != nil {
		if text := EscapeText(err.Error()); text != err.Error() {
			err = errors.New(text)
		}
	}
	s.LogSink.Error(err, EscapeText(message), escapeAll(keysAndValues)...)
}

func (s escapingSink) WithValues(keysAndValues ...any) logr.LogSink {
	return escapingSink{s.LogSink.WithValues(escapeAll(keysAndValues)...)}
}

func (s escapingSink) WithName(name string) logr.LogSink {
	return escapingSink{s.LogSink.WithName(EscapeText(name))}
}

// escapeAll has zap say what each value looks like in a log, which copes with errors, Stringers and nil pointers.
func escapeAll(values []any) []any {
	escaped := make([]any, len(values))
	for i, value := range values {
		const key = "value"
		encoded := zapcore.NewMapObjectEncoder()
		zap.Any(key, value).AddTo(encoded)
		if entries, changed := escapeMap(encoded.Fields); changed {
			value = entries[key]
		}
		escaped[i] = value
	}
	return escaped
}
