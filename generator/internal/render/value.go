package render

import (
	"reflect"
	"text/template"
	"unsafe"

	"precook/generator/internal/result"
)

var (
	stringType    = reflect.TypeFor[string]()
	intType       = reflect.TypeFor[int]()
	boolType      = reflect.TypeFor[bool]()
	pageType      = reflect.TypeFor[result.Page]()
	candidateType = reflect.TypeFor[result.Candidate]()
)

// A value is a compiled expression. Every value has truth, and by its type one
// of text, number and address. The type is nil when only the truth is known, as
// for "and" of a list and a text.
type value struct {
	typ     reflect.Type
	truth   func(*machine) bool
	text    func(*machine) string
	number  func(*machine) int
	address func(*machine) unsafe.Pointer // of a struct or a slice in the candidate

	place  *place  // if the value is simply there
	label  bool    // it is there, and many candidates share it
	choice *choice // if it is one of two values that have no type in common

	fixed    bool // the same on every page
	constant reflect.Value
}

// A choice can still be printed, as an if with an else.
type choice struct {
	condition       func(*machine) bool
	then, otherwise value
}

func (v value) kind() reflect.Kind {
	if v.typ == nil {
		return reflect.Invalid
	}
	return v.typ.Kind()
}

func textValue(text func(*machine) string) value {
	return value{typ: stringType, text: text, truth: func(m *machine) bool { return text(m) != "" }}
}

func numberValue(number func(*machine) int) value {
	return value{typ: intType, number: number, truth: func(m *machine) bool { return number(m) != 0 }}
}

func truthValue(truth func(*machine) bool) value { return value{typ: boolType, truth: truth} }

// fixedValue wraps a constant, which is invalid for a missing map entry.
func fixedValue(constant reflect.Value) value {
	if constant.Kind() == reflect.Interface {
		constant = constant.Elem()
	}
	v := value{fixed: true, constant: constant}
	truth, _ := template.IsTrue(v.boxed(nil))
	v.truth = func(*machine) bool { return truth }
	if constant.IsValid() {
		v.typ = constant.Type()
	}
	switch v.kind() {
	case reflect.String:
		text := constant.String()
		v.text = func(*machine) string { return text }
	case reflect.Int:
		number := int(constant.Int())
		v.number = func(*machine) int { return number }
	}
	return v
}

// storedValue reads a value of the candidate. Its truth is nil for a type that
// the machine does not know.
func storedValue(typ reflect.Type, address func(*machine) unsafe.Pointer) value {
	v := value{typ: typ, address: address}
	switch {
	case typ == stringType:
		return textValue(func(m *machine) string { return *(*string)(address(m)) })
	case typ.Kind() == reflect.Struct:
		v.truth = func(m *machine) bool { return address(m) != nil }
	case typ.Kind() == reflect.Slice:
		v.truth = func(m *machine) bool { _, length := sliceAt(address(m)); return length > 0 }
	}
	return v
}

func placedValue(typ reflect.Type, p place) value {
	v := storedValue(typ, func(m *machine) unsafe.Pointer { return m.at(p) })
	if typ == stringType {
		v = textValue(func(m *machine) string { return *(*string)(m.at(p)) })
	}
	v.place = &p
	return v
}

// field returns a member of a struct in the candidate.
func (v value) field(f reflect.StructField) value {
	if v.place != nil {
		member := placedValue(f.Type, place{v.place.register, v.place.offset + f.Offset})
		member.label = isLabel(v.typ, f.Name)
		return member
	}
	return storedValue(f.Type, func(m *machine) unsafe.Pointer { return unsafe.Add(v.address(m), f.Offset) })
}

// scalar reports whether the value is a plain text, number or truth.
func (v value) scalar() bool { return v.typ == stringType || v.typ == intType || v.typ == boolType }

// movable reports whether a register can hold the value.
func (v value) movable() bool { return v.scalar() || v.address != nil }

// boxed returns a constant or a scalar as an interface.
func (v value) boxed(m *machine) any {
	switch {
	case v.fixed && !v.constant.IsValid():
		return nil
	case v.fixed:
		return v.constant.Interface()
	case v.typ == stringType:
		return v.text(m)
	case v.typ == intType:
		return v.number(m)
	}
	return v.truth(m)
}

// storeIn returns the step that puts the value in a register.
func (v value) storeIn(r int) func(*machine) {
	switch {
	case v.typ == stringType:
		return func(m *machine) { m.registers[r].text = v.text(m) }
	case v.typ == intType:
		return func(m *machine) { m.registers[r].number = v.number(m) }
	case v.address != nil:
		return func(m *machine) { m.registers[r].address = v.address(m) }
	}
	return func(m *machine) { m.registers[r].truth = v.truth(m) }
}

// registerValue reads what storeIn put in a register.
func registerValue(typ reflect.Type, r int) value {
	switch typ {
	case stringType:
		return textValue(func(m *machine) string { return m.registers[r].text })
	case intType:
		return numberValue(func(m *machine) int { return m.registers[r].number })
	case boolType, nil:
		return value{typ: typ, truth: func(m *machine) bool { return m.registers[r].truth }}
	}
	return placedValue(typ, place{register: r})
}

// choose returns a where the condition holds, else b.
func choose(condition func(*machine) bool, a, b value) value {
	switch {
	case a.typ != b.typ || !a.movable() || !b.movable():
		return value{truth: either(condition, a.truth, b.truth), choice: &choice{condition, a, b}}
	case a.typ == stringType:
		return textValue(either(condition, a.text, b.text))
	case a.typ == intType:
		return numberValue(either(condition, a.number, b.number))
	case a.typ == boolType:
		return truthValue(either(condition, a.truth, b.truth))
	}
	return storedValue(a.typ, either(condition, a.address, b.address))
}

func either[T any](condition func(*machine) bool, a, b func(*machine) T) func(*machine) T {
	return func(m *machine) T {
		if condition(m) {
			return a(m)
		}
		return b(m)
	}
}
