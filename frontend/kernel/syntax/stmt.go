package syntax

import "strings"

func (p *parser) endOfLine() { p.expectKind(newlineToken, "the end of the line") }

func (p *parser) statement() []Node {
	switch pos := p.peek().pos; {
	case p.at("def") || p.at("class") || p.at("@"):
		return []Node{p.decorated()}
	case p.at("if"):
		return []Node{p.ifChain()}
	case p.accept("while"):
		return []Node{p.loop(&Loop{Pos: pos, X: p.expression()})}
	case p.accept("for"):
		target := p.targets(p.block.scope)
		p.expect("in")
		return []Node{p.loop(&Loop{Pos: pos, Target: target, X: p.expressions()})}
	case p.accept("with"):
		return p.with()
	case p.accept("try"):
		return []Node{p.try(pos)}
	case p.atMatch():
		return p.match()
	}
	return p.simpleLine()
}

// suite parses a colon and the block after it.
func (p *parser) suite() (body []Node) {
	defer p.nest()()
	if p.expect(":"); p.peek().kind != newlineToken {
		return p.simpleLine()
	}
	p.next()
	p.expectKind(indentToken, "an indented block")
	for p.peek().kind != dedentToken {
		body = append(body, p.statement()...)
	}
	p.next()
	return body
}

func (p *parser) optionalSuite(keyword string) []Node {
	if p.accept(keyword) {
		return p.suite()
	}
	return nil
}

func (p *parser) ifChain() Node {
	first := &If{Pos: p.next().pos, Cond: p.expression(), Then: p.suite()}
	last := first
	for p.at("elif") {
		next := &If{Pos: p.next().pos, Cond: p.expression(), Then: p.suite()}
		last.Else, last = []Node{next}, next
	}
	last.Else = p.optionalSuite("else")
	return first
}

func (p *parser) loop(loop *Loop) Node {
	p.block.loops++
	loop.Body = p.suite()
	p.block.loops--
	loop.Else = p.optionalSuite("else")
	return loop
}

func (p *parser) with() []Node {
	defer p.nest()()
	with := &With{Pos: p.peek().pos, X: p.expression()}
	if p.accept("as") {
		with.Target = bind(p.block.scope, p.binary(bitOrLevel))
	}
	if p.accept(",") {
		with.Body = p.with()
	} else {
		with.Body = p.suite()
	}
	return []Node{with}
}

func (p *parser) try(pos Pos) Node {
	try := &Try{Pos: pos, Body: p.suite()}
	for p.accept("except") {
		var handler Handler
		if !p.at(":") {
			handler.Type = p.expression()
		}
		if p.accept("as") {
			p.block.scope.add(p.identifier().text)
		}
		handler.Body = p.suite()
		try.Handlers = append(try.Handlers, handler)
	}
	try.Else, try.Finally = p.optionalSuite("else"), p.optionalSuite("finally")
	return try
}

func (p *parser) simpleLine() []Node {
	line := p.simple()
	for p.accept(";") && p.peek().kind != newlineToken {
		line = append(line, p.simple()...)
	}
	p.endOfLine()
	return line
}

func (p *parser) simple() []Node {
	switch t := p.peek(); {
	case p.accept("pass"):
		return nil
	case t.is("return") || t.is("break") || t.is("continue") || t.is("raise"):
		return []Node{p.jump()}
	case p.accept("assert"):
		assert := &Assert{Pos: t.pos, Cond: p.expression()}
		if p.accept(",") {
			assert.Message = p.expression()
		}
		return []Node{assert}
	case p.accept("del"):
		return []Node{&Delete{t.pos, p.targets(p.block.scope)}}
	case p.accept("global") || p.accept("nonlocal"):
		for more := true; more; more = p.accept(",") {
			p.block.declared[p.identifier().text] = t.text
		}
		return nil
	case p.accept("import"):
		return p.importModules()
	case p.accept("from"):
		return p.importMembers()
	}
	return p.assignment()
}

func (p *parser) jump() Node {
	t := p.next()
	jump := &Jump{Pos: t.pos, Keyword: t.text}
	switch {
	case t.is("break") || t.is("continue"):
		if p.block.loops == 0 {
			failf(t.pos, "%s outside a loop", t.text)
		}
	case t.is("return") && p.block.function == nil:
		failf(t.pos, "return outside a function")
	case p.atExpression():
		if jump.X = p.expressions(); t.is("raise") && p.accept("from") {
			p.expression()
		}
	}
	return jump
}

func (p *parser) assignment() []Node {
	pos, x := p.peek().pos, p.expressions()
	if t := p.peek(); t.kind == symbolToken && strings.HasSuffix(t.text, "=") && levels[t.text[:len(t.text)-1]] >= bitOrLevel {
		p.next()
		return []Node{&Update{t.pos, t.text[:len(t.text)-1], bind(p.block.scope, x), p.expressions()}}
	}
	if p.accept(":") {
		p.expression()
		if name, isName := bind(p.block.scope, x).(*Name); isName && p.block.class != nil {
			p.block.class.Fields = append(p.block.class.Fields, name.ID)
		}
		if !p.at("=") {
			return nil
		}
	}
	if !p.at("=") {
		return []Node{x}
	}
	assign := &Assign{Pos: pos, X: x}
	for p.accept("=") {
		assign.Targets = append(assign.Targets, bind(p.block.scope, assign.X))
		assign.X = p.expressions()
	}
	return []Node{assign}
}

func (p *parser) dottedName() string {
	parts := []string{p.identifier().text}
	for p.accept(".") {
		parts = append(parts, p.identifier().text)
	}
	return strings.Join(parts, ".")
}

// alias defines the name after "as", or else the given one.
func (p *parser) alias(pos Pos, name string) *Name {
	if p.accept("as") {
		name = p.identifier().text
	}
	return p.define(pos, name)
}

func (p *parser) importModules() (imports []Node) {
	for more := true; more; more = p.accept(",") {
		pos, module := p.peek().pos, p.dottedName()
		top, _, _ := strings.Cut(module, ".")
		imports = append(imports, &Import{Pos: pos, Module: module, Top: !p.at("as"), Target: p.alias(pos, top)})
	}
	return imports
}

func (p *parser) importMembers() (imports []Node) {
	pos, dots := p.peek().pos, []string{}
	for p.at(".") || p.at("...") {
		dots = append(dots, p.next().text)
	}
	module := strings.Join(dots, "")
	if module == "" || !p.at("import") {
		module += p.dottedName()
	}
	p.expect("import")
	member := func() {
		t := p.identifier()
		imports = append(imports, &Import{Pos: t.pos, Module: module, Member: t.text, Target: p.alias(t.pos, t.text)})
	}
	switch {
	case p.accept("*"):
		return []Node{&Import{Pos: pos, Module: module, Member: "*"}}
	case p.accept("("):
		p.commaList(")", member)
	default:
		for member(); p.accept(","); {
			member()
		}
	}
	return imports
}
