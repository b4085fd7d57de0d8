package render

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"text/template"
	"unsafe"
)

// arity is how many values each built-in function takes, where that is limited.
var arity = map[string]struct{ least, most int }{
	"eq": {2, math.MaxInt}, "ne": {2, 2}, "lt": {2, 2}, "le": {2, 2}, "gt": {2, 2}, "ge": {2, 2},
	"and": {1, math.MaxInt}, "or": {1, math.MaxInt}, "not": {1, 1},
	"len": {1, 1}, "index": {1, math.MaxInt}, "slice": {1, 4}, "printf": {1, math.MaxInt},
}

// function compiles a call of a built-in function, whose arity has been checked.
func (c *compiler) function(name string, args []value) value {
	if name == "_eval_args_" && len(args) == 1 && args[0].kind() == reflect.String { // html/template's form of {{html .Name}}
		name = "print"
	}
	if allFixed(args) {
		return c.evaluate(name, args)
	}
	var v value
	switch name {
	case "and", "or":
		v = firstDeciding(name == "or", args)
	case "not":
		v = truthValue(func(m *machine) bool { return !args[0].truth(m) })
	case "eq", "ne", "lt", "le", "gt", "ge":
		v = comparison(name, args)
	case "len":
		v = length(args[0])
	case "index":
		v = index(args)
	case "slice":
		v = substring(args)
	default:
		v = formatted(name, args)
	}
	if v.truth == nil {
		c.giveUp("uses "+name+" on values of that kind", "use it on single texts and numbers, and go through lists with {{range}}")
	}
	return v
}

// firstDeciding is "or" and "and": the first value with that truth, or the last.
func firstDeciding(truth bool, args []value) value {
	first := args[0]
	if len(args) == 1 || first.fixed && first.truth(nil) == truth {
		return first
	}
	rest := firstDeciding(truth, args[1:])
	if first.fixed {
		return rest
	}
	var v value
	if truth {
		v = choose(first.truth, first, rest)
		v.truth = func(m *machine) bool { return first.truth(m) || rest.truth(m) }
	} else {
		v = choose(first.truth, rest, first)
		v.truth = func(m *machine) bool { return first.truth(m) && rest.truth(m) }
	}
	return v
}

func comparison(name string, args []value) value {
	kind := args[0].kind()
	if slices.ContainsFunc(args, func(v value) bool { return v.kind() != kind }) {
		return value{}
	}
	switch {
	case kind == reflect.String:
		return compare(name, args, func(v value) func(*machine) string { return v.text })
	case kind == reflect.Int:
		return compare(name, args, func(v value) func(*machine) int { return v.number })
	case kind == reflect.Bool && (name == "eq" || name == "ne"):
		return compare(name, args, func(v value) func(*machine) int {
			return either(v.truth, func(*machine) int { return 1 }, func(*machine) int { return 0 })
		})
	}
	return value{}
}

func compare[T cmp.Ordered](name string, args []value, read func(value) func(*machine) T) value {
	a, b := read(args[0]), read(args[1])
	if len(args) > 2 {
		rest := compare(name, slices.Delete(slices.Clone(args), 1, 2), read).truth
		return truthValue(func(m *machine) bool {
			equal, equalToRest := a(m) == b(m), rest(m) // all are evaluated, since any may fail
			return equal || equalToRest
		})
	}
	return truthValue(map[string]func(*machine) bool{
		"eq": func(m *machine) bool { return a(m) == b(m) },
		"ne": func(m *machine) bool { return a(m) != b(m) },
		"lt": func(m *machine) bool { return a(m) < b(m) },
		"le": func(m *machine) bool { return a(m) <= b(m) },
		"gt": func(m *machine) bool { return a(m) > b(m) },
		"ge": func(m *machine) bool { return a(m) >= b(m) },
	}[name])
}

func length(v value) value {
	switch v.kind() {
	case reflect.String:
		return numberValue(func(m *machine) int { return len(v.text(m)) })
	case reflect.Slice:
		return numberValue(func(m *machine) int { _, length := sliceAt(v.address(m)); return length })
	}
	return value{}
}

func index(args []value) value {
	if len(args) != 2 {
		return value{}
	}
	from, key := args[0], args[1]
	if from.fixed {
		return fixedEntry(from, key)
	}
	if from.kind() != reflect.Slice || key.typ != intType {
		return value{}
	}
	element := from.typ.Elem()
	size, blank := element.Size(), reflect.New(element).UnsafePointer()
	return storedValue(element, func(m *machine) unsafe.Pointer {
		first, length := sliceAt(from.address(m))
		if i := key.number(m); 0 <= i && i < length {
			return unsafe.Add(first, uintptr(i)*size)
		}
		m.failed = true
		return blank
	})
}

// fixedEntry looks a value up in a map of the exam's.
func fixedEntry(from, key value) value {
	if from.kind() != reflect.Map || from.typ.Key() != stringType || key.typ != stringType {
		return value{}
	}
	if words, ok := from.constant.Interface().(map[string]string); ok {
		return textValue(func(m *machine) string { return words[key.text(m)] })
	}
	// Other entries, such as trusted HTML, are escaped by their type: each once.
	v := fixedValue(reflect.Zero(from.typ.Elem()))
	v = choose(key.truth, v, v) // the key is evaluated even if the map is empty
	for _, entry := range sortedEntries(from.constant) {
		name := entry.key.String()
		v = choose(func(m *machine) bool { return key.text(m) == name }, fixedValue(entry.element), v)
	}
	return v
}

func substring(args []value) value {
	text, bounds := args[0], args[1:]
	if text.typ != stringType || len(bounds) == 0 || len(bounds) > 2 || bounds[0].typ != intType || bounds[len(bounds)-1].typ != intType {
		return value{}
	}
	from, to := bounds[0].number, length(text).number
	if len(bounds) == 2 {
		to = bounds[1].number
	}
	return textValue(func(m *machine) string {
		whole, from, to := text.text(m), from(m), to(m)
		if 0 <= from && from <= to && to <= len(whole) {
			return whole[from:to]
		}
		m.failed = true
		return ""
	})
}

var formatters = map[string]func(...any) string{
	"print":    fmt.Sprint,
	"println":  fmt.Sprintln,
	"printf":   func(args ...any) string { return fmt.Sprintf(args[0].(string), args[1:]...) },
	"html":     template.HTMLEscaper,
	"js":       template.JSEscaper,
	"urlquery": template.URLQueryEscaper,
}

// formatted compiles the functions that make a new text, and so allocate.
func formatted(name string, args []value) value {
	format := formatters[name]
	unfit := func(v value) bool { return !v.scalar() && !(v.fixed && v.constant.IsValid()) }
	if format == nil || slices.ContainsFunc(args, unfit) || name == "printf" && args[0].typ != stringType {
		return value{}
	}
	return textValue(func(m *machine) string {
		boxed := make([]any, len(args))
		for i := range args {
			boxed[i] = args[i].boxed(m)
		}
		return format(boxed...)
	})
}
