package render

import (
	"fmt"
	"html/template"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"

	"precook/generator/check"
)

// findings are what checking a template's types brought up.
type findings struct {
	mistake  *check.Problem // the first
	warnings []check.Problem
	columns  []columnUse
}

// A shape is what is known of a value before any page is made. Of the zero
// shape nothing is known, so nothing done with it is a mistake.
type shape struct {
	typ   reflect.Type
	value reflect.Value // if it is at hand
}

// noData is the dot of a template that was called without one.
type noData struct{}

var noDataType = reflect.TypeFor[noData]()

func shapeOf(value any) shape { return shape{reflect.TypeOf(value), reflect.ValueOf(value)} }

func (s shape) kind() reflect.Kind {
	if s.typ == nil || s.typ.Kind() == reflect.Interface {
		return reflect.Invalid
	}
	return s.typ.Kind()
}

// A checker finds the mistakes that html/template would meet only on the page
// of a candidate who takes that branch.
type checker struct {
	findings
	source  source
	trees   map[string]*parse.Tree
	checked map[checkedCall]bool
	scope   scope[shape]
}

type checkedCall struct {
	name string
	dot  reflect.Type
}

func checkTypes(src source, html *template.Template, data any) *findings {
	c := &checker{source: src, trees: treesOf(html), checked: map[checkedCall]bool{}}
	c.template(rootName, shapeOf(data))
	return &c.findings
}

func (c *checker) fail(at parse.Node, text, hint string) shape {
	if c.mistake == nil {
		c.mistake = c.source.problem(at.Position(), text, hint)
	}
	return shape{}
}

func (c *checker) template(name string, dot shape) {
	tree, call := c.trees[name], checkedCall{name, dot.typ}
	if tree == nil || c.checked[call] {
		return
	}
	c.checked[call] = true
	caller := c.scope
	c.scope = scope[shape]{reassigned: reassigned(tree)}
	c.declare("$", dot)
	c.list(tree.Root, dot)
	c.scope = caller
}

func (c *checker) declare(name string, s shape) {
	if c.scope.reassigned[name] {
		s = shape{}
	}
	c.scope.declare(name, s)
}

func (c *checker) list(list *parse.ListNode, dot shape) {
	if list == nil {
		return
	}
	defer c.scope.enter()()
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			c.pipe(node.Pipe, dot)
		case *parse.IfNode:
			c.branch(&node.BranchNode, dot)
		case *parse.WithNode:
			c.branch(&node.BranchNode, dot)
		case *parse.RangeNode:
			c.branch(&node.BranchNode, dot)
		case *parse.TemplateNode:
			c.template(node.Name, c.pipe(node.Pipe, dot))
		}
	}
}

func (c *checker) branch(node *parse.BranchNode, dot shape) {
	defer c.scope.enter()()
	inner := c.pipe(node.Pipe, dot)
	c.list(node.ElseList, dot)
	if inner.typ == noDataType { // the template allows for being called without data
		return
	}
	switch node.NodeType {
	case parse.NodeIf:
		inner = dot
	case parse.NodeRange:
		var key shape
		key, inner = c.elements(node, inner)
		if names := node.Pipe.Decl; len(names) > 0 {
			c.declare(names[0].Ident[0], key)
			c.declare(names[len(names)-1].Ident[0], inner)
		}
	}
	c.list(node.List, inner)
}

func (c *checker) elements(node *parse.BranchNode, over shape) (key, element shape) {
	switch over.kind() {
	case reflect.Slice, reflect.Array:
		return shapeOf(0), shape{typ: over.typ.Elem()}
	case reflect.Map:
		return shape{typ: over.typ.Key()}, shape{typ: over.typ.Elem()}
	case reflect.String, reflect.Bool:
		c.fail(node, fmt.Sprintf("%s is not a list", node.Pipe.Cmds[len(node.Pipe.Cmds)-1]), "write with or if in place of range")
	}
	return shape{}, shape{}
}

func (c *checker) pipe(pipe *parse.PipeNode, dot shape) shape {
	if pipe == nil {
		return shapeOf(noData{})
	}
	var piped []shape
	for _, command := range pipe.Cmds {
		var args []shape
		for _, arg := range command.Args[1:] {
			args = append(args, c.term(arg, dot, nil))
		}
		piped = []shape{c.term(command.Args[0], dot, append(args, piped...))}
	}
	for _, name := range pipe.Decl {
		c.declare(name.Ident[0], piped[0])
	}
	return piped[0]
}

func (c *checker) term(node parse.Node, dot shape, args []shape) shape {
	switch node := node.(type) {
	case *parse.IdentifierNode:
		return c.function(node, args)
	case *parse.FieldNode:
		return c.path(node, dot, node.Ident, args)
	case *parse.ChainNode:
		return c.path(node, c.term(node.Node, dot, nil), node.Field, args)
	case *parse.VariableNode:
		variable, _ := c.scope.find(node.Ident[0])
		return c.path(node, variable, node.Ident[1:], args)
	case *parse.PipeNode:
		return c.path(node, c.pipe(node, dot), nil, args)
	case *parse.DotNode:
		return c.path(node, dot, nil, args)
	case *parse.StringNode:
		return c.path(node, shapeOf(node.Text), nil, args)
	case *parse.NumberNode:
		return c.path(node, shapeOf(0), nil, args)
	}
	return shape{}
}

// path follows names such as .Exam.Title. Only the last is given the arguments.
func (c *checker) path(node parse.Node, s shape, names []string, args []shape) shape {
	for i, name := range names {
		if s.kind() == reflect.Invalid {
			return shape{}
		}
		method, ok := addressable(s.typ).MethodByName(name)
		switch {
		case !ok:
			s = c.member(node, s, name)
		case i == len(names)-1:
			return c.method(node, method, args)
		default:
			s = c.method(node, method, nil)
		}
	}
	if len(args) > 0 && s.kind() != reflect.Invalid {
		return c.fail(node, fmt.Sprintf("%s is a value, and nothing can be passed to it", node), "give each value a {{ }} of its own; to compare, write eq first, as in eq .Result \"Passed\"")
	}
	return s
}

func addressable(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ
	}
	return reflect.PointerTo(typ)
}

func (c *checker) method(node parse.Node, method reflect.Method, args []shape) shape {
	if addressable(pageType) == method.Type.In(0) && method.Name == "Field" {
		if len(args) != 1 || args[0].kind() != reflect.Invalid && args[0].kind() != reflect.String {
			return c.fail(node, ".Field needs the name of one column", `write it in quotation marks, as in {{.Field "School"}}, or {{if eq (.Field "School") "A"}}`)
		}
		if name := args[0].value; name.IsValid() && name.String() != "" {
			c.columns = append(c.columns, columnUse{name.String(), node.Position()})
		}
	}
	if method.Type.NumOut() == 0 {
		return shape{}
	}
	return shape{typ: method.Type.Out(0)}
}

func (c *checker) member(node parse.Node, s shape, name string) shape {
	for s.kind() == reflect.Pointer {
		s = shape{s.typ.Elem(), reflect.Indirect(s.value)}
	}
	switch {
	case s.typ == noDataType:
		return c.fail(node, fmt.Sprintf("%s is in a template that is called without data", node), `add a dot to the call, as in {{template "name" .}}`)
	case s.kind() == reflect.Invalid:
		return shape{}
	case s.kind() == reflect.Map:
		return c.entry(node, s, name)
	case s.kind() == reflect.Struct:
		if field, ok := s.typ.FieldByName(name); ok && field.IsExported() {
			member := shape{typ: field.Type}
			if s.value.IsValid() {
				member.value, _ = s.value.FieldByIndexErr(field.Index)
			}
			return member
		}
	}
	return c.fail(node, fmt.Sprintf("there is no .%s here", name), c.hintFor(s, name))
}

func (c *checker) entry(node parse.Node, s shape, name string) shape {
	entry := shape{typ: s.typ.Elem()}
	if s.value.IsValid() && s.typ.Key() == stringType {
		if entry.value = s.value.MapIndex(reflect.ValueOf(name)); !entry.value.IsValid() {
			var keys []string
			for _, key := range s.value.MapKeys() {
				keys = append(keys, key.String())
			}
			slices.Sort(keys)
			c.warnings = append(c.warnings, *c.source.problem(node.Position(),
				fmt.Sprintf("%s has no value, so it is left blank", node), "the names here are "+strings.Join(keys, ", ")))
			return shape{}
		}
	}
	return entry
}

func (c *checker) hintFor(s shape, wrong string) string {
	if s.kind() == reflect.Slice {
		return "this is a list: go through it with {{range}}"
	}
	names := membersOf(s.typ)
	for _, name := range names {
		if strings.EqualFold(name, "."+wrong) {
			return "write " + name + ": capital letters matter"
		}
	}
	if root, _ := c.scope.find("$"); root.typ != nil && slices.Contains(membersOf(root.typ), "."+wrong) {
		return fmt.Sprintf("inside range and with, write $.%s for the page's own", wrong)
	}
	switch {
	case len(names) == 0:
		return "this is a single value: inside range and with, write it as {{.}}"
	case s.typ == pageType:
		return fmt.Sprintf("for a column write {{.Field %q}}; the names here are %s", wrong, strings.Join(names, " "))
	}
	return "the names here are " + strings.Join(names, " ")
}

func membersOf(typ reflect.Type) (names []string) {
	pointer := addressable(typ)
	if pointer.Elem().Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(pointer.Elem()) {
			if field.IsExported() && !field.Anonymous {
				names = append(names, "."+field.Name)
			}
		}
	}
	for i := range pointer.NumMethod() {
		names = append(names, "."+pointer.Method(i).Name)
	}
	return names
}

func (c *checker) function(node *parse.IdentifierNode, args []shape) shape {
	if want, fixed := arity[node.Ident]; fixed && (len(args) < want.least || len(args) > want.most) {
		return c.fail(node, fmt.Sprintf("%s cannot take %d values", node, len(args)), `put brackets round an inner call, as in {{if not (eq .Result "Passed")}}`)
	}
	switch node.Ident {
	case "eq", "ne", "lt", "le", "gt", "ge":
		isText := func(s shape) bool { return s.kind() == reflect.String }
		isNumber := func(s shape) bool { return s.kind() == reflect.Int }
		if slices.ContainsFunc(args, isText) && slices.ContainsFunc(args, isNumber) {
			return c.fail(node, node.Ident+" compares text with a number", `marks are text, since one may be "AB": write eq .Total "100", and let the results file say who passed`)
		}
		return shapeOf(false)
	case "not":
		return shapeOf(false)
	case "len":
		return shapeOf(0)
	case "print", "printf", "println", "html", "js", "urlquery":
		return shape{typ: stringType}
	case "slice":
		return shape{typ: args[0].typ}
	case "index":
		if kind := args[0].kind(); len(args) == 2 && (kind == reflect.Slice || kind == reflect.Map) {
			return shape{typ: args[0].typ.Elem()}
		}
	case "and", "or":
		if !slices.ContainsFunc(args, func(s shape) bool { return s.typ != args[0].typ }) {
			return shape{typ: args[0].typ}
		}
	}
	return shape{}
}
