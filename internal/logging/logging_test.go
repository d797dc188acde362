package logging

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-logr/logr/funcr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"
	"k8s.io/klog/v2"
	"k8s.io/klog/v2/textlogger"
)

const hostile = "a\u009b2J\u202eb\u2066\u200f\u061c\u2028\u0085\x1b[0m\x7f\r\nforged"

type text string

func (t text) String() string { return string(t) }

func TestEscapeText(t *testing.T) {
	for raw, want := range map[string]string{
		`naïve 租户 שלום 🙂 "a\b"` + "\u00a0\ufffd": `naïve 租户 שלום 🙂 "a\b"` + "\u00a0\ufffd",
		hostile:                     `a\u009b2J\u202eb\u2066\u200f\u061c\u2028\u0085\x1b[0m\x7f\r\nforged`,
		"\"\x9b\" \U000e0041\ufeff": `"\x9b" \U000e0041\ufeff`,
	} {
		if got := EscapeText(raw); got != want || EscapeText(got) != got {
			t.Errorf("%q became %q, want %q", raw, got, want)
		}
	}
}

// checkLines wants every line to show the hostile text, and none to hold it raw.
func checkLines(t *testing.T, output string, want int) {
	t.Helper()
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(lines) != want {
		t.Errorf("got %d lines, want %d:\n%q", len(lines), want, lines)
	}
	for _, line := range lines {
		// The console format parts its columns with tabs.
		if line = strings.ReplaceAll(line, "\t", " "); !utf8.ValidString(line) || strings.ContainsFunc(line, invisible) || !strings.Contains(line, `\u202eb`) {
			t.Errorf("logged %q", line)
		}
	}
}

func TestNoPartOfAnEntryIsLoggedRaw(t *testing.T) {
	fields := []zap.Field{
		zap.String("string", hostile), zap.String(hostile, "key"), zap.Namespace(hostile), zap.ByteString("bytes", []byte(hostile+"\x9b")),
		zap.Error(fmt.Errorf("wrapped: %w", errors.New(hostile))), zap.Errors("errors", []error{io.EOF, errors.New(hostile)}),
		zap.Stringer("stringer", text(hostile)), zap.Strings("strings", []string{"fine", hostile}),
		zap.Dict("object", zap.String("inner", hostile)), zap.Inline(zap.DictObject(zap.String("inline", hostile))),
		zap.Reflect("struct", struct{ Messages map[string][]text }{map[string][]text{hostile: {hostile}}}),
	}
	for format, newEncoder := range map[string]func(zapcore.EncoderConfig) zapcore.Encoder{"json": zapcore.NewJSONEncoder, "console": zapcore.NewConsoleEncoder} {
		t.Run(format, func(t *testing.T) {
			var output bytes.Buffer
			raw := zap.New(zapcore.NewCore(newEncoder(zap.NewProductionEncoderConfig()), zapcore.AddSync(&output), zap.InfoLevel))
			log := Escape(raw)
			for _, field := range fields {
				log.Info("Field", field)
				log.With(field).Info("Context")
			}
			log.Info(hostile)
			log.Named(hostile).Info("Name")
			zap.NewStdLog(log).Print(hostile)
			klog.FromContext(NewContext(t.Context(), raw)).Error(errors.New(hostile), hostile, "object", klog.KRef("team-a", hostile))
			checkLines(t, output.String(), 2*len(fields)+4)
		})
	}
}

func TestACallersOwnLogrLoggerGetsNothingRaw(t *testing.T) {
	var output bytes.Buffer
	for _, own := range []klog.Logger{
		textlogger.NewLogger(textlogger.NewConfig(textlogger.Output(&output))),
		funcr.New(func(name, line string) { fmt.Fprintln(&output, name, line) }, funcr.Options{}),
	} {
		output.Reset()
		log := FromContext(klog.NewContext(t.Context(), own))
		log.Error(errors.New(hostile), "Error")
		log.Error(nil, hostile, "none", (*url.URL)(nil))
		log.Info("Values", "err", errors.New(hostile), "object", klog.KRef("team-a", hostile), "list", []string{hostile})
		log.WithValues("value", hostile).Info("Context")
		log.WithName(hostile).Info("Name")
		log.V(1).Info("Below the level")
		checkLines(t, output.String(), 5)
	}
}

func TestHarmlessEntriesLevelsAndSamplingStayAsTheyAre(t *testing.T) {
	infoCore, infos := observer.New(zap.InfoLevel)
	errorCore, failures := observer.New(zap.ErrorLevel)
	log := Escape(zap.New(zapcore.NewTee(zapcore.NewSamplerWithOptions(infoCore, time.Hour, 1, 0), errorCore)))
	fields := []zap.Field{zap.Error(io.EOF), zap.Duration("took", time.Second), zap.Int("count", 3), zap.Strings("names", []string{"a"})}
	log.Debug("Below the level")
	log.Info("Twice", fields...)
	log.Info("Twice", fields...)

	if infos.Len() != 1 || failures.Len() != 0 {
		t.Fatalf("logged %v, and as errors %v", infos.All(), failures.All())
	}
	for i, got := range infos.All()[0].Context {
		if !got.Equals(fields[i]) {
			t.Errorf("%v became %v", fields[i], got)
		}
	}
}
