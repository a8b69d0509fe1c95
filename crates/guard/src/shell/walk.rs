//! Follows a script the way a shell would, and notes each command.

use std::{
    collections::BTreeMap,
    mem,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    budget::{Budget, Fault, STEP, TOKEN},
    paths::Reach,
    syntax::{self, Body, Pipeline, Redirect, Script, Simple, Stage, Statement, Value},
};
use crate::{
    effects::{Effects, UNKNOWN, Use},
    surroundings::Surroundings,
};

const MAX_DOUBTS: usize = 5;

pub(super) type Walked<T> = Result<T, Fault>;

/// What a command prints, as far as that is known.
pub(super) type Output = Walked<String>;

pub(super) fn unknown_output() -> Output {
    Ok(format!("{UNKNOWN}\n"))
}

/// The state that a subshell copies and then loses.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) folder: PathBuf,
    pub(super) pushed_folders: Vec<PathBuf>,
    /// A plain variable is a list of one. `@` holds the positional arguments.
    pub(super) variables: BTreeMap<String, Rc<[String]>>,
    pub(super) functions: BTreeMap<String, Rc<Stage>>,
    pub(super) exits_on_error: bool,
    pub(super) fails_with_any_stage: bool,
}

pub(super) struct Walker<'a> {
    pub(super) around: &'a Surroundings<'a>,
    pub(super) budget: Budget,
    pub(super) scope: Scope,
    pub(super) effects: Effects,
    /// The command being followed, as it was written.
    pub(super) source: Rc<str>,
    /// The text of files that the line itself has written, by path.
    pub(super) written: BTreeMap<PathBuf, Rc<str>>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(folder: &Path, around: &'a Surroundings<'a>) -> Self {
        Self {
            around,
            budget: Budget::new(),
            scope: Scope {
                folder: folder.to_owned(),
                ..Scope::default()
            },
            effects: Effects::default(),
            source: Rc::default(),
            written: BTreeMap::new(),
        }
    }

    pub(super) fn run(mut self, line: &str) -> Effects {
        if let Err(fault) = self.text(line, &UNKNOWN.to_string()) {
            self.doubt(fault.to_string());
            self.effects.proven = None;
        }
        self.effects
    }

    pub(super) fn doubt(&mut self, doubt: String) {
        if self.effects.doubts.len() < MAX_DOUBTS && !self.effects.doubts.contains(&doubt) {
            self.effects.doubts.push(doubt);
        }
    }

    /// Follows `text` as a script of the current shell.
    pub(super) fn text(&mut self, text: &str, input: &str) -> Output {
        let (script, fault) = syntax::parse(text, &mut self.budget);
        if fault == Some(Fault::TooLong) {
            self.budget.allow_a_start();
        }
        let source = self.source.clone();
        let output = self.script(&script, input)?;
        self.source = source;
        if let Some(fault) = fault {
            self.doubt(fault.to_string());
        }
        Ok(output)
    }

    pub(super) fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        self.budget.descend()?;
        let walked = walk(self);
        self.budget.ascend();
        walked
    }

    pub(super) fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        let Scope {
            folder,
            pushed_folders,
            variables,
            functions,
            ..
        } = &self.scope;
        let entries = pushed_folders.len() + variables.len() + functions.len();
        self.budget
            .spend(entries * TOKEN + folder.as_os_str().len())?;
        let outer = self.scope.clone();
        let walked = walk(self);
        self.scope = outer;
        walked
    }

    /// Takes in what another branch would have left: a variable has both values, and a folder that differs is unknown.
    fn merge(&mut self, other: Scope) -> Walked<()> {
        if other.folder != self.scope.folder {
            self.enter(&UNKNOWN.to_string());
        }
        for (name, values) in other.variables {
            let known = self.scope.variables.entry(name).or_default();
            if !Rc::ptr_eq(known, &values) && *known != values {
                self.budget.spend(
                    known
                        .iter()
                        .chain(&*values)
                        .map(|value| value.len() + TOKEN)
                        .sum(),
                )?;
                *known = known.iter().chain(&*values).cloned().collect();
            }
        }
        self.scope.functions.extend(other.functions);
        Ok(())
    }

    /// Follows something whose failure does not make the line fail.
    pub(super) fn unproven<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        let proven = self.effects.proven;
        let walked = walk(self);
        self.effects.proven = proven;
        walked
    }

    pub(super) fn script(&mut self, script: &Script, input: &str) -> Output {
        self.nested(|walker| {
            let mut output = String::new();
            for (index, statement) in script.iter().enumerate() {
                // `set -e` overlooks a failure anywhere but at the end of an `&&` list.
                let ends_on_failure = walker.scope.exits_on_error && statement.pipelines.len() == 1;
                output += &if statement.in_background {
                    walker.unproven(|walker| {
                        walker.subshell(|walker| walker.statement(statement, input))
                    })
                } else if ends_on_failure || index + 1 == script.len() {
                    walker.statement(statement, input)
                } else {
                    walker.unproven(|walker| walker.statement(statement, input))
                }?;
            }
            walker.budget.spend(output.len() / 8).map(|()| output)
        })
    }

    fn statement(&mut self, statement: &Statement, input: &str) -> Output {
        let (before, mut output) = (self.effects.proven, String::new());
        for pipeline in &statement.pipelines {
            output += &if pipeline.follows_or {
                self.effects.proven = before;
                let walk = |walker: &mut Self| {
                    Ok((walker.pipeline(pipeline, input)?, walker.scope.clone()))
                };
                let (printed, outcome) = self.unproven(|walker| walker.subshell(walk))?;
                self.merge(outcome).map(|()| printed)
            } else if pipeline.is_negated {
                self.unproven(|walker| walker.pipeline(pipeline, input))
            } else {
                self.pipeline(pipeline, input)
            }?;
        }
        Ok(output)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, input: &str) -> Output {
        if let [only] = &pipeline.stages[..] {
            return self.stage(only, input);
        }
        let (before, first_step, first_access) = (
            self.effects.proven,
            self.effects.commands.len(),
            self.effects.accesses.len(),
        );
        let mut output = None;
        for stage in &pipeline.stages {
            if !self.scope.fails_with_any_stage {
                self.effects.proven = before;
            }
            output = Some(
                self.subshell(|walker| walker.stage(stage, output.as_deref().unwrap_or(input)))?,
            );
        }
        // The stages run at once, so the log in `test | tee log` is no edit after the test.
        self.effects.accesses[first_access..]
            .iter_mut()
            .for_each(|access| access.step = first_step);
        Ok(output.unwrap_or_default())
    }

    pub(super) fn stage(&mut self, stage: &Stage, input: &str) -> Output {
        self.budget.spend(STEP)?;
        let (step, first_access) = (self.effects.commands.len(), self.effects.accesses.len());
        let (mut own_input, mut outputs) = (None, Vec::new());
        for redirect in &stage.redirects {
            match redirect {
                Redirect::From(file) => {
                    let file = self.joined(file)?;
                    self.touch(Use::Read, &file, Reach::One)?;
                    own_input = Some(self.known_text(&file)?);
                }
                Redirect::Text(text) => own_input = Some(self.joined(text)? + "\n"),
                Redirect::Heredoc(body) => {
                    own_input = Some(self.joined(body.get().unwrap_or(&Vec::new()))?)
                }
                Redirect::To { file, takes_output } => {
                    let (file, first) = (self.joined(file)?, self.effects.accesses.len());
                    self.touch(Use::Write, &file, Reach::One)?;
                    outputs.extend(takes_output.then_some(first..self.effects.accesses.len()));
                }
            }
        }
        self.effects.accesses[first_access..]
            .iter_mut()
            .for_each(|access| access.step = step);

        let mut output = self.body(&stage.body, own_input.as_deref().unwrap_or(input))?;
        if let Some(accesses) = outputs.pop() {
            self.fill(accesses, &mem::take(&mut output))?;
        }
        Ok(output)
    }

    fn body(&mut self, body: &Body, input: &str) -> Output {
        let mut output = String::new();
        match body {
            Body::Simple(simple) => return self.simple(simple, input),
            Body::Group(script) => return self.script(script, input),
            Body::Subshell(script) => return self.subshell(|walker| walker.script(script, input)),
            Body::Branches(branches) => {
                let mut outcomes = Vec::new();
                for (condition, body) in branches {
                    let proven = self.effects.proven;
                    self.script(condition, input)?;
                    let (printed, scope) = self.subshell(|walker| {
                        Ok((walker.script(body, input)?, walker.scope.clone()))
                    })?;
                    self.effects.proven = proven;
                    output += &printed;
                    outcomes.push(scope);
                }
                // After an `else`, some branch has been taken.
                if branches
                    .last()
                    .is_some_and(|(condition, _)| condition.is_empty())
                {
                    outcomes
                        .pop()
                        .into_iter()
                        .for_each(|last| self.scope = last);
                }
                outcomes
                    .into_iter()
                    .try_for_each(|outcome| self.merge(outcome))?;
            }
            Body::While { condition, body } => {
                // Only a loop that reads its input needs a round for each line.
                let rounds = if starts_reading(condition) {
                    usize::MAX
                } else {
                    1
                };
                for line in input
                    .lines()
                    .chain(input.is_empty().then_some(""))
                    .take(rounds)
                {
                    output += &self.unproven(|walker| {
                        walker.script(condition, line)?;
                        walker.script(body, &UNKNOWN.to_string())
                    })?;
                }
            }
            Body::For { name, items, body } => {
                for item in self.fields(items)? {
                    self.assign(name, vec![item]);
                    output += &self.unproven(|walker| walker.script(body, input))?;
                }
            }
            Body::Function { name, body } => {
                drop(self.scope.functions.insert(name.clone(), body.clone()))
            }
            Body::Test(words) => drop(self.fields(words)?),
        }
        Ok(output)
    }

    fn simple(&mut self, simple: &Simple, input: &str) -> Output {
        let words = self.fields(&simple.words)?;
        let keeps_variables = words
            .first()
            .is_none_or(|first| syntax::DECLARERS.contains(&first.as_str()));
        let walk = |walker: &mut Self| {
            for assignment in &simple.assignments {
                let before = assignment
                    .appends
                    .then(|| walker.variable(&assignment.name))
                    .flatten();
                let mut values = before.map(|values| values.to_vec()).unwrap_or_default();
                match &assignment.value {
                    Value::List(items) => values.extend(walker.fields(items)?),
                    Value::One(word) => values = vec![values.concat() + &walker.joined(word)?],
                }
                walker
                    .budget
                    .spend(values.iter().map(|value| value.len() + TOKEN).sum())?;
                walker.assign(&assignment.name, values);
            }
            // Of `eval "$x"`, the line that was written says more than the script that it gives.
            if !simple.source.starts_with('…') {
                walker.source = simple.source.clone();
            }
            walker.command(&words, input)
        };
        // `IFS= read x` sets a variable of this shell, though its prefix is for the command alone.
        if keeps_variables || simple.assignments.is_empty() || words[0] == "read" {
            walk(self)
        } else {
            self.subshell(walk)
        }
    }

    pub(super) fn assign(&mut self, name: &str, values: Vec<String>) {
        self.scope.variables.insert(name.to_owned(), values.into());
    }
}

fn starts_reading(condition: &Script) -> bool {
    let first = condition
        .first()
        .map(|statement| &statement.pipelines[0].stages[0].body);
    matches!(first, Some(Body::Simple(simple)) if simple.source.split(' ').any(|word| word == "read"))
}
