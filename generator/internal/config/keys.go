package config

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"precook/generator/check"
	"precook/generator/internal/vocab"
)

// keyLines finds the line of each section and key. Sections that repeat are
// numbered from 0.
func keyLines(text []byte) map[string]int {
	lines, repeats := map[string]int{}, map[string]int{}
	var parser unstable.Parser
	section := ""
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		var parts []string
		line := 0
		for keys := expression.Key(); keys.Next(); {
			parts, line = append(parts, string(keys.Node().Data)), parser.Shape(keys.Node().Raw).Start.Line
		}
		key := strings.Join(parts, ".")
		switch expression.Kind {
		case unstable.KeyValue:
			key = section + key
		case unstable.ArrayTable:
			repeats[key]++
			key += "." + strconv.Itoa(repeats[key]-1)
			fallthrough
		default:
			section = key + "."
		}
		lines[key] = line
	}
	return lines
}

// lineOfValue finds the first line that is no comment and holds raw.
func lineOfValue(text, raw []byte) int {
	first, _, _ := bytes.Cut(raw, []byte("\n"))
	for i, line := range bytes.Split(text, []byte("\n")) {
		_, value, _ := bytes.Cut(line, []byte("="))
		if bytes.Contains(value, first) && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			return i + 1
		}
	}
	return 0
}

// validKeys lists the dotted paths of all keys under a struct.
func validKeys(t reflect.Type, prefix string) []string {
	var keys []string
	for field := range t.Fields() {
		name := field.Tag.Get("toml")
		if name == "" || name == "-" {
			continue
		}
		keys = append(keys, prefix+name)
		inner := field.Type
		if inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		if inner.Kind() == reflect.Struct {
			keys = append(keys, validKeys(inner, prefix+name+".")...)
		}
	}
	return keys
}

func splitKey(key string) (section, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:max(dot, 0)], key[dot+1:]
}

func (c *Config) unknownKey(err *toml.DecodeError, text []byte) check.Problem {
	line, _ := err.Position()
	section, name := splitKey(strings.Join(err.Key(), "."))
	problem := check.Problem{Code: "config-unknown-key", At: check.Place{File: c.File, Line: line}, Value: name}
	problem.Text = fmt.Sprintf("%q is not a key that precook knows", name)
	if section != "" {
		problem.Text += " in [" + section + "]"
	}
	valid := validKeys(reflect.TypeFor[Config](), "")
	isSection := strings.HasPrefix(lineText(text, line), "[")
	var siblings, all []string
	for _, key := range valid {
		keySection, keyName := splitKey(key)
		if all = append(all, keyName); keySection == section || strings.HasPrefix(keySection, section+".") {
			siblings = append(siblings, keyName)
		}
	}
	nearest := vocab.Nearest(name, siblings)
	if elsewhere := vocab.Nearest(name, all); !isSection && (section == "" || nearest == "" || elsewhere == name) {
		home, _ := splitKey(valid[slices.Index(all, elsewhere)])
		if problem.Hint = fmt.Sprintf("did you mean %q under [%s]?", elsewhere, home); home != "" {
			return problem
		}
		nearest = elsewhere
	}
	problem.Hint = fmt.Sprintf("did you mean %q?", nearest)
	return problem
}
