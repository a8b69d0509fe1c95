//! Statements, pipelines and compound commands.

use std::rc::Rc;

use super::{
    Assignment, Body, DECLARERS, Pipeline, Script, Simple, Stage, Statement, Value, Word,
    cursor::{Parsed, Parser, ends_word},
    name_length,
};
use crate::{
    excerpt,
    shell::budget::{Fault, TOKEN},
};

const OPENERS: [&str; 7] = ["{", "if", "while", "until", "for", "case", "[["];
const CLOSERS: [&str; 8] = ["}", "then", "elif", "else", "fi", "do", "done", "esac"];
const ARM_ENDS: [&str; 3] = [";;&", ";;", ";&"];

impl Parser<'_> {
    pub(super) fn whole(&mut self, script: &mut Script) -> Parsed<()> {
        self.statements(script)?;
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(Fault::Syntax)
        }
    }

    /// Statements up to a word or sign that closes them, which is left for the caller.
    pub(super) fn script(&mut self) -> Parsed<Script> {
        let mut script = Vec::new();
        self.nested(|parser| parser.statements(&mut script))
            .map(|()| script)
    }

    fn script_until(&mut self, keyword: &str) -> Parsed<Script> {
        let script = self.script()?;
        self.expect_keyword(keyword).map(|()| script)
    }

    fn statements(&mut self, script: &mut Script) -> Parsed<()> {
        self.skip_lines()?;
        while !self.is_at_close() {
            let pipelines = self.pipelines()?;
            let in_background = !self.is_at_close() && self.eat("&");
            script.push(Statement {
                pipelines,
                in_background,
            });
            if !(in_background
                || self.is_at_close()
                || self.eat(";")
                || self.rest.starts_with('\n'))
            {
                return Err(Fault::Syntax);
            }
            self.skip_lines()?;
        }
        Ok(())
    }

    fn is_at_close(&self) -> bool {
        matches!(self.peek(), None | Some(')'))
            || ARM_ENDS.iter().any(|end| self.rest.starts_with(end))
            || CLOSERS.iter().any(|keyword| self.is_at_keyword(keyword))
    }

    fn pipelines(&mut self) -> Parsed<Vec<Pipeline>> {
        let mut pipelines = vec![self.pipeline(false)?];
        while let Some(joiner) = self.eat_any(&["&&", "||"]) {
            self.skip_lines()?;
            pipelines.push(self.pipeline(joiner == "||")?);
        }
        Ok(pipelines)
    }

    fn pipeline(&mut self, follows_or: bool) -> Parsed<Pipeline> {
        let is_negated = self.eat_keyword("!");
        let mut stages = vec![self.stage()?];
        while !self.rest.starts_with("||") && self.eat_any(&["|&", "|"]).is_some() {
            self.skip_lines()?;
            stages.push(self.stage()?);
        }
        Ok(Pipeline {
            follows_or,
            is_negated,
            stages,
        })
    }

    fn stage(&mut self) -> Parsed<Stage> {
        self.skip_timing();
        let Some(body) = self.compound()? else {
            return self.simple();
        };
        let mut redirects = Vec::new();
        self.skip_blanks();
        while self.redirect(&mut redirects)? {
            self.skip_blanks();
        }
        Ok(Stage { body, redirects })
    }

    /// `time` before a compound command is a keyword. Elsewhere it reads as a wrapper.
    fn skip_timing(&mut self) {
        let start = self.rest;
        let is_keyword = self.eat_keyword("time")
            && (self.rest.starts_with('(')
                || OPENERS.iter().any(|opener| self.is_at_keyword(opener)));
        if !is_keyword {
            self.rest = start;
        }
    }

    fn compound(&mut self) -> Parsed<Option<Body>> {
        Ok(Some(if let Some(expression) = self.arithmetic()? {
            Body::Test(vec![expression])
        } else if self.eat("(") {
            let script = self.script()?;
            self.expect(")").map(|()| Body::Subshell(script))?
        } else if self.eat_keyword("{") {
            Body::Group(self.script_until("}")?)
        } else if self.eat_keyword("if") {
            self.if_clause()?
        } else if self.eat_keyword("while") || self.eat_keyword("until") {
            Body::While {
                condition: self.script_until("do")?,
                body: self.script_until("done")?,
            }
        } else if self.eat_keyword("for") || self.eat_keyword("select") {
            self.for_clause()?
        } else if self.eat_keyword("case") {
            self.case_clause()?
        } else if self.eat_keyword("[[") {
            self.test_clause()?
        } else if self.eat_keyword("function") || self.is_at_function() {
            self.function()?
        } else {
            return Ok(None);
        }))
    }

    fn if_clause(&mut self) -> Parsed<Body> {
        let mut branches = vec![(self.script_until("then")?, self.script()?)];
        while self.eat_keyword("elif") {
            branches.push((self.script_until("then")?, self.script()?));
        }
        if self.eat_keyword("else") {
            branches.push((Vec::new(), self.script()?));
        }
        self.expect_keyword("fi").map(|()| Body::Branches(branches))
    }

    fn for_clause(&mut self) -> Parsed<Body> {
        let (name, items) = if let Some(expression) = self.arithmetic()? {
            (String::new(), vec![expression])
        } else {
            let name = self.take_until(ends_word).to_owned();
            self.skip_lines()?;
            (
                name,
                if self.eat_keyword("in") {
                    self.words()?
                } else {
                    vec![Self::all_arguments()]
                },
            )
        };
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        let end = if self.eat_keyword("{") {
            "}"
        } else {
            self.expect_keyword("do").map(|()| "done")?
        };
        Ok(Body::For {
            name,
            items,
            body: self.script_until(end)?,
        })
    }

    fn case_clause(&mut self) -> Parsed<Body> {
        let test = |words| {
            let stages = vec![Stage {
                body: Body::Test(words),
                redirects: Vec::new(),
            }];
            let pipelines = vec![Pipeline {
                follows_or: false,
                is_negated: false,
                stages,
            }];
            vec![Statement {
                pipelines,
                in_background: false,
            }]
        };
        let mut branches = vec![(test(vec![self.word()?]), Vec::new())];
        self.skip_lines()?;
        self.expect_keyword("in")?;
        self.skip_lines()?;
        while !self.eat_keyword("esac") {
            self.eat("(");
            let mut patterns = self.words()?;
            while self.eat("|") {
                patterns.extend(self.words()?);
            }
            self.expect(")")?;
            branches.push((test(patterns), self.script()?));
            self.eat_any(&ARM_ENDS);
            self.skip_lines()?;
        }
        Ok(Body::Branches(branches))
    }

    fn test_clause(&mut self) -> Parsed<Body> {
        let mut words = Vec::new();
        self.skip_lines()?;
        while !self.eat_keyword("]]") {
            if self.eat_any(&["(", ")", "<", ">", "|", "&", ";"]).is_none() {
                words.push(self.word()?);
            }
            self.skip_lines()?;
        }
        Ok(Body::Test(words))
    }

    fn is_at_function(&self) -> bool {
        let after_name = self
            .rest
            .trim_start_matches(|c: char| c.is_alphanumeric() || "_-:.+@/".contains(c));
        let brackets = after_name.trim_start_matches([' ', '\t']).strip_prefix('(');
        after_name.len() < self.rest.len()
            && brackets.is_some_and(|rest| rest.trim_start().starts_with(')'))
    }

    fn function(&mut self) -> Parsed<Body> {
        let name = self.take_until(ends_word).to_owned();
        self.skip_blanks();
        if self
            .rest
            .strip_prefix('(')
            .is_some_and(|rest| rest.trim_start().starts_with(')'))
        {
            self.take_until(|c| c == ')');
            self.expect(")")?;
        }
        self.skip_lines()?;
        Ok(Body::Function {
            name,
            body: Rc::new(self.nested(Self::stage)?),
        })
    }

    fn simple(&mut self) -> Parsed<Stage> {
        let start = self.rest;
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        let declares = DECLARERS
            .iter()
            .any(|declarer| self.is_at_keyword(declarer));
        let mut length = 0;
        loop {
            if self.redirect(&mut redirects)? {
            } else if (words.is_empty() || declares)
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
            } else if self.is_at_word() {
                words.push(self.word()?);
            } else {
                break;
            }
            length = start.len() - self.rest.len();
            self.skip_blanks();
        }
        if length == 0 {
            return Err(Fault::Syntax);
        }
        let source = excerpt(&start[..length]).into();
        Ok(Stage {
            body: Body::Simple(Simple {
                assignments,
                words,
                source,
            }),
            redirects,
        })
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let (name, mut after) = self.rest.split_at(name_length(self.rest));
        let has_index = after.starts_with('[');
        if has_index {
            after = after
                .trim_start_matches(|c| c != ']' && !ends_word(c))
                .trim_start_matches(']');
        }
        let value = after.strip_prefix('=').or_else(|| after.strip_prefix("+="));
        let Some(value) = value.filter(|_| !name.is_empty()) else {
            return Ok(None);
        };
        let appends = has_index || after.starts_with('+');
        self.rest = value;
        let value = if self.eat("(") {
            let mut items = Vec::new();
            self.skip_lines()?;
            while !self.eat(")") {
                items.push(self.word()?);
                self.skip_lines()?;
            }
            Value::List(items)
        } else {
            let word = if self.is_at_word() {
                self.word()?
            } else {
                Vec::new()
            };
            if has_index {
                Value::List(vec![word])
            } else {
                Value::One(word)
            }
        };
        self.budget.spend(TOKEN)?;
        Ok(Some(Assignment {
            name: name.to_owned(),
            appends,
            value,
        }))
    }

    fn words(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        self.skip_blanks();
        while self.is_at_word() {
            words.push(self.word()?);
            self.skip_blanks();
        }
        Ok(words)
    }
}
