//! Parses statements, pipelines and compound commands.
//!
//! A method that is named after a construct reads that construct.

use std::rc::Rc;

use super::{
    Assignment, Body, Branch, DECLARERS, Pipeline, Script, Simple, Stage, Statement, Value, Word,
    cursor::{Parsed, Parser, ends_word},
    name_length,
};
use crate::{
    shell::budget::{Fault, WORD_COST},
    text::excerpt,
};

/// The keywords that start a compound command.
const OPENERS: [&str; 7] = ["{", "if", "while", "until", "for", "case", "[["];
/// The keywords that end a list of statements.
const CLOSERS: [&str; 8] = ["}", "then", "elif", "else", "fi", "do", "done", "esac"];
/// The signs that end an arm of a `case`.
const ARM_ENDS: [&str; 3] = [";;&", ";;", ";&"];

impl Parser<'_> {
    /// Reads all that is left. After a fault, `script` has the statements before it.
    pub(super) fn whole_text(&mut self, script: &mut Script) -> Parsed<()> {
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
        self.nested(|parser| parser.statements(&mut script))?;
        Ok(script)
    }

    fn script_until(&mut self, keyword: &str) -> Parsed<Script> {
        let script = self.script()?;
        self.expect_keyword(keyword)?;
        Ok(script)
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
            let is_ended =
                in_background || self.is_at_close() || self.eat(";") || self.rest.starts_with('\n');
            if !is_ended {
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
        while self.try_redirect(&mut redirects)? {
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

    /// Reads a compound command, if one starts here.
    fn compound(&mut self) -> Parsed<Option<Body>> {
        let body = if let Some(expression) = self.arithmetic()? {
            Body::Test(vec![expression])
        } else if self.eat("(") {
            let script = self.script()?;
            self.expect(")")?;
            Body::Subshell(script)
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
        };
        Ok(Some(body))
    }

    fn if_clause(&mut self) -> Parsed<Body> {
        let mut branches = vec![self.if_branch()?];
        while self.eat_keyword("elif") {
            branches.push(self.if_branch()?);
        }
        if self.eat_keyword("else") {
            branches.push(Branch {
                condition: Vec::new(),
                body: self.script()?,
            });
        }
        self.expect_keyword("fi")?;
        Ok(Body::Branches(branches))
    }

    fn if_branch(&mut self) -> Parsed<Branch> {
        Ok(Branch {
            condition: self.script_until("then")?,
            body: self.script()?,
        })
    }

    fn for_clause(&mut self) -> Parsed<Body> {
        let mut name = String::new();
        let items = if let Some(expression) = self.arithmetic()? {
            // `for ((…))` gets one round, and has no variable that could name a file.
            vec![expression]
        } else {
            name += self.take_until(ends_word);
            self.skip_lines()?;
            if self.eat_keyword("in") {
                self.words()?
            } else {
                vec![Self::all_arguments()]
            }
        };
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        let end = if self.eat_keyword("{") {
            "}"
        } else {
            self.expect_keyword("do")?;
            "done"
        };
        Ok(Body::For {
            name,
            items,
            body: self.script_until(end)?,
        })
    }

    fn case_clause(&mut self) -> Parsed<Body> {
        // The word that is examined may hold substitutions, so it gets a branch with no body.
        let mut branches = vec![Branch {
            condition: test_script(vec![self.word()?]),
            body: Vec::new(),
        }];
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
            branches.push(Branch {
                condition: test_script(patterns),
                body: self.script()?,
            });
            self.eat_any(&ARM_ENDS);
            self.skip_lines()?;
        }
        Ok(Body::Branches(branches))
    }

    /// Reads the inside of `[[ … ]]`, and keeps only its words.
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
        after_name.len() < self.rest.len()
            && starts_with_empty_brackets(after_name.trim_start_matches([' ', '\t']))
    }

    fn function(&mut self) -> Parsed<Body> {
        let name = self.take_until(ends_word).to_owned();
        self.skip_blanks();
        if starts_with_empty_brackets(self.rest) {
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
        let mut assignments = Vec::new();
        let mut words = Vec::new();
        let mut redirects = Vec::new();
        let declares = DECLARERS
            .iter()
            .any(|declarer| self.is_at_keyword(declarer));
        let mut length = 0;
        loop {
            if self.try_redirect(&mut redirects)? {
                // A redirection may stand anywhere among the words.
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

    /// Reads `name=…`, `name+=…` or `name[index]=…`, if one starts here.
    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let (name, mut after) = self.rest.split_at(name_length(self.rest));
        let has_index = after.starts_with('[');
        if has_index {
            after = after
                .trim_start_matches(|c| c != ']' && !ends_word(c))
                .trim_start_matches(']');
        }
        let Some(value_text) = after.strip_prefix('=').or(after.strip_prefix("+=")) else {
            return Ok(None);
        };
        if name.is_empty() {
            return Ok(None);
        }
        self.rest = value_text;
        let value = match self.assigned_value()? {
            // The index is not worked out, so setting an item counts as adding one.
            Value::One(item) if has_index => Value::List(vec![item]),
            value => value,
        };
        let appends = has_index || after.starts_with('+');
        self.budget.spend(WORD_COST)?;
        Ok(Some(Assignment {
            name: name.to_owned(),
            appends,
            value,
        }))
    }

    fn assigned_value(&mut self) -> Parsed<Value> {
        if !self.eat("(") {
            let word = if self.is_at_word() {
                self.word()?
            } else {
                Word::new()
            };
            return Ok(Value::One(word));
        }
        let mut items = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            items.push(self.word()?);
            self.skip_lines()?;
        }
        Ok(Value::List(items))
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

/// A script that only expands `words`.
fn test_script(words: Vec<Word>) -> Script {
    let stage = Stage {
        body: Body::Test(words),
        redirects: Vec::new(),
    };
    let pipeline = Pipeline {
        follows_or: false,
        is_negated: false,
        stages: vec![stage],
    };
    vec![Statement {
        pipelines: vec![pipeline],
        in_background: false,
    }]
}

fn starts_with_empty_brackets(text: &str) -> bool {
    text.strip_prefix('(')
        .is_some_and(|rest| rest.trim_start().starts_with(')'))
}
