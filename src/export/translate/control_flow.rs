//! Blocks, branches, loops and jumps.

use super::code::{Code, Precedence};
use super::language::Language;
use super::layout::Line;
use super::types::{BOOL, Type};
use super::writer::Writer;
use anyhow::Result;
use glsl_lang::ast::{
    CaseLabelData, Condition, ConditionData, Expr, ForInitStatementData, IterationStatementData, JumpStatementData,
    SelectionRestStatementData, SelectionStatement, Statement, StatementData, SwitchStatement,
};

/// A statement that is a block, as the statements in it.
fn contents(statement: &Statement) -> &[Statement] {
    match &**statement {
        StatementData::Compound(block) => &block.statement_list,
        _ => std::slice::from_ref(statement),
    }
}

fn always_jumps(statement: &Statement) -> bool {
    contents(statement).last().is_some_and(|last| matches!(**last, StatementData::Jump(_)))
}

fn is_default(statement: &Statement) -> bool {
    matches!(&**statement, StatementData::CaseLabel(label) if **label == CaseLabelData::Def)
}

/// Whether a compiler sees a way through these with no `return`. A switch that has a default is taken to return.
pub fn may_reach_end(statements: &[Statement]) -> bool {
    statements.iter().all(|statement| match &**statement {
        StatementData::Jump(jump) => !matches!(**jump, JumpStatementData::Return(_)),
        StatementData::Compound(block) => may_reach_end(&block.statement_list),
        StatementData::Selection(selection) => match &*selection.rest {
            SelectionRestStatementData::Statement(_) => true,
            SelectionRestStatementData::Else(then, otherwise) => {
                may_reach_end(contents(then)) || may_reach_end(contents(otherwise))
            }
        },
        StatementData::Switch(switch) => !switch.body.iter().any(is_default),
        _ => true,
    })
}

impl<'a> Writer<'a> {
    pub(super) fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        self.with_comments(statement.span, |writer| match &**statement {
            StatementData::Declaration(declaration) => writer.declaration(declaration),
            StatementData::Expression(expression) => expression.0.iter().try_for_each(|it| writer.effect(it)),
            StatementData::Selection(selection) => writer.selection(selection),
            StatementData::Switch(switch) => writer.switch(switch),
            StatementData::Iteration(iteration) => {
                let outer = writer.body.locals.visible.len();
                writer.iteration(iteration)?;
                let counters = writer.body.locals.visible.split_off(outer);
                // Before 2021, HLSL lets a loop's counter outlive it, so its name stays taken.
                let taken = counters.into_iter().filter(|_| writer.language == Language::Hlsl);
                writer.body.locals.visible.extend(taken.map(|(_, code)| (String::new(), code)).collect::<Vec<_>>());
                Ok(())
            }
            StatementData::Jump(jump) => writer.jump(jump),
            StatementData::Compound(block) => {
                let lines = writer.block(&block.statement_list)?;
                writer.emit_block("", lines);
                Ok(())
            }
            StatementData::CaseLabel(_) => Err(writer.refusal(None, "put this label directly in its switch")),
        })
    }

    fn block(&mut self, statements: impl IntoIterator<Item = &'a Statement>) -> Result<Vec<Line>> {
        let outer = self.body.locals.visible.len();
        let (lines, ()) = self.aside(|writer| statements.into_iter().try_for_each(|it| writer.statement(it)))?;
        self.body.locals.visible.truncate(outer);
        Ok(lines)
    }

    pub(super) fn emit_block(&mut self, head: &str, lines: Vec<Line>) {
        self.emit(format!("{head} {{").trim_start());
        self.emit_indented(lines);
        self.emit("}");
    }

    /// `if`, `while` or `switch` with what it tests.
    fn head(&self, keyword: &str, test: &Code) -> String {
        match self.language {
            Language::Wgsl => format!("{keyword} {}", test.text),
            _ => format!("{keyword} ({})", test.text),
        }
    }

    pub(super) fn emit_if(&mut self, test: &Code, then: Vec<Line>, mut otherwise: Vec<Line>) {
        self.emit_block(&self.head("if", test), then);
        let outermost = || otherwise.iter().filter(|it| it.depth == 0);
        let is_chain = otherwise.first().is_some_and(|it| it.code.starts_with("if "))
            && outermost().skip(1).all(|it| it.code.starts_with('}'));
        if is_chain {
            self.body.lines.pop();
            otherwise[0].code.insert_str(0, "} else ");
            self.body.lines.extend(otherwise);
        } else if !otherwise.is_empty() {
            self.body.lines.pop();
            self.emit_block("} else", otherwise);
        }
    }

    fn selection(&mut self, selection: &'a SelectionStatement) -> Result<()> {
        let test = self.expression(&selection.cond)?;
        let (then, otherwise) = match &*selection.rest {
            SelectionRestStatementData::Statement(then) => (contents(then), &[][..]),
            SelectionRestStatementData::Else(then, otherwise) => (contents(then), contents(otherwise)),
        };
        let (then, otherwise) = (self.block(then)?, self.block(otherwise)?);
        self.emit_if(&test, then, otherwise);
        Ok(())
    }

    /// Only GLSL falls through, so each case gets a copy of all that it would run.
    fn switch(&mut self, switch: &'a SwitchStatement) -> Result<()> {
        let (selector, is_wgsl) = (self.expression(&switch.head)?, self.language == Language::Wgsl);
        let is_godot = self.language == Language::Godot;
        let is_label = |it: &&Statement| matches!(***it, StatementData::CaseLabel(_));
        let (cases, ()) = self.aside(|writer| {
            let mut labels = Vec::new();
            for (at, statement) in switch.body.iter().enumerate() {
                let StatementData::CaseLabel(label) = &**statement else { continue };
                labels.push(match &**label {
                    CaseLabelData::Case(value) => {
                        let value = writer.expression(value)?;
                        // Godot takes no expression here.
                        let number = value.value.filter(|_| is_godot && value.precedence != Precedence::Atom);
                        let value = writer.converted(number.map_or(value, Code::whole), &selector.ty)?;
                        if is_wgsl { value.text } else { format!("case {}", value.text) }
                    }
                    CaseLabelData::Def => "default".into(),
                });
                if switch.body.get(at + 1).is_some_and(|next| is_label(&next)) {
                    continue;
                }
                let mut run: Vec<&Statement> = switch.body[at..].iter().filter(|it| !is_label(it)).collect();
                let jump = run.iter().position(|it| always_jumps(it));
                run.truncate(jump.map_or(run.len(), |jump| jump + 1));
                let mut lines = writer.block(run)?;
                lines.extend((jump.is_none() && !is_wgsl).then(|| Line { code: "break;".into(), ..Line::default() }));
                let labels = std::mem::take(&mut labels);
                writer.emit_block(
                    &if is_wgsl { format!("case {}:", labels.join(", ")) } else { labels.join(": ") + ":" },
                    lines,
                );
            }
            if is_wgsl && !switch.body.iter().any(is_default) {
                writer.emit("default: {}");
            }
            Ok(())
        })?;
        if let Some(line) = cases.iter().find(|it| is_godot && it.code == "continue;") {
            return Err(self.lacks(line.at, "'continue' in a switch"));
        }
        self.emit_block(&self.head("switch", &selector), cases);
        Ok(())
    }

    fn iteration(&mut self, iteration: &'a IterationStatementData) -> Result<()> {
        match iteration {
            IterationStatementData::While(test, body) => self.repeat(Vec::new(), Some(test), None, body),
            IterationStatementData::For(start, rest, body) => {
                let declares = matches!(**start, ForInitStatementData::Declaration(_));
                let (mut start, ()) = self.aside(|writer| match &**start {
                    ForInitStatementData::Expression(start) => start.iter().try_for_each(|it| writer.effect(it)),
                    ForInitStatementData::Declaration(declaration) => writer.declaration(declaration),
                })?;
                // Godot's loops can start only with a declaration.
                if self.language == Language::Godot && !declares {
                    self.body.lines.append(&mut start);
                }
                self.repeat(start, rest.condition.as_ref(), rest.post_expr.as_deref(), body)
            }
            IterationStatementData::DoWhile(body, test) => {
                let mut lines = self.block(contents(body))?;
                let (mut before, code) = self.aside(|writer| writer.expression(test))?;
                if self.language == Language::Wgsl {
                    before.push(Line { code: format!("break if {};", code.prefixed("!").text), ..Line::default() });
                    lines.extend(self.continuing(before)?);
                    self.emit_block("loop", lines);
                } else if before.is_empty() {
                    self.emit_block("do", lines);
                    self.body.lines.pop();
                    self.emit(format!("}} {};", self.head("while", &code)));
                } else {
                    return Err(self.refusal(test.span, "move this test's side effects into the loop"));
                }
                Ok(())
            }
        }
    }

    fn continuing(&mut self, lines: Vec<Line>) -> Result<Vec<Line>> {
        let write = |writer: &mut Self| {
            writer.emit_block("continuing", lines);
            Ok(())
        };
        Ok(self.aside(write)?.0)
    }

    /// A `for` or a `while`. What does not fit in its head goes before it or into it.
    fn repeat(
        &mut self,
        mut start: Vec<Line>,
        test: Option<&'a Condition>,
        step: Option<&'a Expr>,
        body: &'a Statement,
    ) -> Result<()> {
        let always = Code::atom("true", BOOL);
        let (step, ()) = self.aside(|writer| step.into_iter().try_for_each(|it| writer.effect(it)))?;
        let needs_continuing = self.language == Language::Wgsl && step.len() > 1;
        let (mut lines, test) = self.aside(|writer| {
            let before = writer.body.lines.len();
            let test = match test.map(|it| &**it) {
                None => always.clone(),
                Some(ConditionData::Expr(test)) => writer.expression(test)?,
                Some(_) => return Err(writer.refusal(None, "declare the variable before the loop")),
            };
            if writer.body.lines.len() == before && !needs_continuing {
                return Ok(test);
            }
            writer.emit_if(&test.prefixed("!"), vec![Line { code: "break;".into(), ..Line::default() }], Vec::new());
            Ok(always.clone())
        })?;
        lines.extend(self.block(contents(body))?);

        let inline = |lines: &[Line]| Vec::from_iter(lines.iter().map(|it| it.code.trim_end_matches(';'))).join(", ");
        let in_head = if start.len() == 1 && !needs_continuing { std::mem::take(&mut start) } else { Vec::new() };
        let head = if needs_continuing {
            lines.extend(self.continuing(step)?);
            "loop".into()
        } else if in_head.is_empty() && step.is_empty() {
            self.head("while", &test)
        } else {
            format!("for ({}; {}; {})", inline(&in_head), test.text, inline(&step))
        };
        if start.is_empty() {
            self.emit_block(&head, lines);
        } else {
            let (whole, ()) = self.aside(|writer| {
                writer.body.lines.extend(start);
                writer.emit_block(&head, lines);
                Ok(())
            })?;
            self.emit_block("", whole);
        }
        Ok(())
    }

    fn jump(&mut self, jump: &'a JumpStatementData) -> Result<()> {
        let code = match jump {
            JumpStatementData::Continue => "continue".into(),
            JumpStatementData::Break => "break".into(),
            JumpStatementData::Discard if self.language == Language::Hook => return Err(self.lacks(None, "'discard'")),
            JumpStatementData::Discard => {
                self.body.has_side_effects = true;
                "discard".into()
            }
            JumpStatementData::Return(None) => "return".into(),
            JumpStatementData::Return(Some(value)) => {
                let (value, ty) = (self.expression(value)?, self.body.returns.clone().unwrap_or(Type::Void));
                format!("return {}", self.converted(value, &ty)?.text)
            }
        };
        self.emit(code + ";");
        Ok(())
    }
}
