package render

import (
	"reflect"
	"slices"
	"strings"
	"text/template/parse"
)

// A loop gathers the jumps of break and continue until their targets are known.
type loop struct{ breaks, continues []int }

func (c *compiler) rangeOver(node *parse.RangeNode, dot value) {
	if node.Pipe.IsAssign {
		c.giveUp("has range with =", "write := instead")
	}
	defer c.scope.enter()()
	over := c.hold(c.commands(node.Pipe.Cmds, dot))
	for _, name := range node.Pipe.Decl { // as else sees them
		c.scope.declare(name.Ident[0], binding{value: over})
	}
	if node.ElseList != nil {
		c.checkElse(node)
	}
	outer := c.loop
	c.loop = &loop{}
	if over.fixed {
		turns := c.fixedTurns(node, over.constant)
		for _, turn := range turns {
			c.body(node, fixedValue(turn.key), fixedValue(turn.element))
		}
		c.land(c.loop.breaks)
		if c.loop = outer; len(turns) == 0 {
			c.list(node.ElseList, dot)
		}
		return
	}

	r := c.newRegister()
	if over.kind() != reflect.Slice || placedValue(over.typ.Elem(), place{}).truth == nil {
		c.giveUp("has a range over something other than a list", "go through .Subjects, .Parts, .Details or .Legend")
	}
	skip := c.emit(op{action: startLoop, place: *over.place, loop: r})
	top := c.label()
	c.body(node, registerValue(intType, r), placedValue(over.typ.Elem(), place{register: r}))
	c.emit(op{action: continueLoop, loop: r, stride: over.typ.Elem().Size(), jump: top})
	c.land(c.loop.breaks)
	c.loop = outer
	c.otherwise(skip, node.ElseList, dot)
}

// checkElse refuses the corners of a range's else. There a break ends this
// range although the parser gives it to the outer one, and the range's own
// variables hold the empty list.
func (c *compiler) checkElse(node *parse.RangeNode) {
	visit(node.ElseList, func(inner parse.Node) {
		pipe, isPipe := inner.(*parse.PipeNode)
		if inner.Type() == parse.NodeBreak || isPipe && pipe.IsAssign && len(node.Pipe.Decl) > 0 {
			c.giveUp("has a range whose else breaks or sets a variable", "test the list with {{if}} before the range")
		}
	})
}

// land is label, except that the text flows on when there is no jump.
func (c *compiler) land(jumps []int) {
	if len(jumps) > 0 {
		c.label(jumps...)
	}
}

func (c *compiler) body(node *parse.RangeNode, key, element value) {
	defer c.scope.enter()()
	c.spend()
	if names := node.Pipe.Decl; len(names) > 0 {
		if len(names) == 2 {
			c.declare(names[0].Ident[0], key)
		}
		c.declare(names[len(names)-1].Ident[0], element)
	}
	c.list(node.List, element)
	c.land(c.loop.continues)
	c.loop.continues = nil
}

type turn struct{ key, element reflect.Value }

// fixedTurns lists what a range over a constant goes through.
func (c *compiler) fixedTurns(node *parse.RangeNode, over reflect.Value) (turns []turn) {
	switch kind := over.Kind(); {
	case kind == reflect.Invalid:
	case kind == reflect.Slice || kind == reflect.Array:
		for key, element := range over.Seq2() {
			turns = append(turns, turn{key, element})
		}
	case kind == reflect.Map && over.Type().Key().Kind() == reflect.String:
		return sortedEntries(over)
	case kind == reflect.Int && over.Int() <= maxNodes && len(node.Pipe.Decl) < 2:
		for element := range over.Seq() {
			turns = append(turns, turn{element: element})
		}
	default:
		c.giveUp("has a range over something other than a list", "go through a list, or count to a small number")
	}
	return turns
}

// sortedEntries lists a map with text keys in the order that range takes.
func sortedEntries(m reflect.Value) (entries []turn) {
	for key, element := range m.Seq2() {
		entries = append(entries, turn{key, element})
	}
	slices.SortFunc(entries, func(a, b turn) int { return strings.Compare(a.key.String(), b.key.String()) })
	return entries
}
