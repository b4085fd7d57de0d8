package render

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
)

// commands compiles a pipeline, without its variables.
func (c *compiler) commands(commands []*parse.CommandNode, dot value) value {
	var piped []value
	for _, command := range commands {
		if name := command.Args[0].String(); len(piped) > 0 && !piped[0].fixed && (name == "and" || name == "or") {
			// What is piped in can fail the page even if these two do not look at it.
			truth := piped[0].truth
			c.emit(op{action: perform, do: func(m *machine) { truth(m) }})
		}
		var args []value
		for _, arg := range command.Args[1:] {
			args = append(args, c.term(arg, dot, nil))
		}
		piped = []value{c.term(command.Args[0], dot, append(args, piped...))}
	}
	return piped[0]
}

func (c *compiler) term(node parse.Node, dot value, args []value) value {
	switch node := node.(type) {
	case *parse.IdentifierNode:
		return c.function(node.Ident, args)
	case *parse.FieldNode:
		return c.path(dot, node.Ident, args)
	case *parse.ChainNode:
		return c.path(c.term(node.Node, dot, nil), node.Field, args)
	case *parse.VariableNode:
		return c.path(c.variable(node.Ident[0]).value, node.Ident[1:], args)
	case *parse.DotNode:
		return c.path(dot, nil, args)
	case *parse.PipeNode:
		if len(node.Decl) > 0 {
			c.giveUp("sets a variable inside brackets", "set it in a {{ }} of its own")
		}
		return c.path(c.commands(node.Cmds, dot), nil, args)
	case *parse.StringNode:
		return c.path(fixedValue(reflect.ValueOf(node.Text)), nil, args)
	}
	return c.path(c.evaluate(node.String(), nil), nil, args)
}

// path follows names such as .Exam.Title. Only the last is given the arguments.
func (c *compiler) path(v value, names []string, args []value) value {
	if len(names) == 0 {
		if len(args) > 0 {
			c.giveUp("passes something to a value", "give each value a {{ }} of its own")
		}
		return v
	}
	for _, name := range names[:len(names)-1] {
		v = c.member(v, name, nil)
	}
	return c.member(v, names[len(names)-1], args)
}

func (c *compiler) member(v value, name string, args []value) value {
	if v.fixed && allFixed(args) {
		return c.evaluate("receiver."+name, args, v)
	}
	if v.typ == pageType && v.place != nil {
		switch name {
		case "Field":
			return c.column(args)
		case "Exam":
			return c.path(c.exam, nil, args)
		}
		// The machine has no Page: it points straight at the candidate.
		if v.typ = candidateType; name == "Candidate" {
			return c.path(v, nil, args)
		}
	}
	if !v.fixed && v.kind() == reflect.Struct && v.typ != pageType {
		if field, ok := v.typ.FieldByName(name); ok && field.IsExported() && len(field.Index) == 1 {
			if member := v.field(field); member.truth != nil {
				return c.path(member, nil, args)
			}
		}
	}
	c.giveUp("takes ."+name+" from a value whose kind may change", "choose between the values with {{if}}")
	return value{}
}

// column compiles .Field.
func (c *compiler) column(args []value) value {
	if len(args) != 1 || args[0].typ != stringType {
		c.giveUp("gives .Field something other than one name", `write {{.Field "School"}}`)
	}
	name, fields := args[0], c.fields
	if name.fixed {
		field, _ := fields.Find(name.constant.String())
		return textValue(func(m *machine) string { return field.Of(m.candidate()) })
	}
	return textValue(func(m *machine) string {
		field, _ := fields.Find(name.text(m))
		return field.Of(m.candidate())
	})
}

func allFixed(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return !v.fixed })
}

// evaluate has text/template work out a call of constants, so that it means
// exactly what it would on the plain path.
func (c *compiler) evaluate(call string, args []value, receiver ...value) value {
	var text strings.Builder
	text.WriteString("{{keep (" + call)
	for i := range args {
		fmt.Fprintf(&text, " (argument %d)", i)
	}
	text.WriteString(")}}")

	var kept reflect.Value
	t, err := template.New(rootName).Funcs(template.FuncMap{
		"keep":     func(v reflect.Value) string { kept = v; return "" },
		"argument": func(i int) reflect.Value { return args[i].constant },
		"receiver": func() reflect.Value { return receiver[0].constant },
	}).Parse(text.String())
	if err == nil {
		err = t.Execute(io.Discard, nil)
	}
	if err != nil {
		c.giveUp("cannot be worked out in advance", "check the values in it")
	}
	return fixedValue(kept)
}
