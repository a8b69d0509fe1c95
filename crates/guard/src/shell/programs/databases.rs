//! The clients of databases, and the statements that they are given.

use super::Run;
use crate::{
    effects::Statement,
    shell::walker::{Walked, Walker},
    sql,
    text::split_at_equals,
};

/// Each of their arguments may be a statement. One that is a database's name matches no rule.
const CLIENTS: &[&str] = &[
    "psql",
    "pgcli",
    "mysql",
    "mariadb",
    "mycli",
    "mysqlsh",
    "sqlite3",
    "sqlite",
    "litecli",
    "duckdb",
    "sqlcmd",
    "sqlplus",
    "usql",
    "clickhouse",
    "clickhouse-client",
    "cockroach",
    "cqlsh",
    "snowsql",
    "trino",
    "mongosh",
    "mongo",
    "redis-cli",
    "valkey-cli",
    "keydb-cli",
    "influx",
];
/// These programs are clients when they have this word among their operands.
const CLIENTS_BY_SUBCOMMAND: &[(&str, &str)] = &[
    ("bq", "query"),
    ("snow", "sql"),
    ("turso", "shell"),
    ("wrangler", "execute"),
    ("prisma", "execute"),
    ("supabase", "query"),
    ("heroku", "pg:psql"),
    ("pscale", "shell"),
    ("aws", "execute-statement"),
    ("gcloud", "execute-sql"),
    ("rails", "dbconsole"),
    ("manage.py", "dbshell"),
    ("python", "dbshell"),
    ("python3", "dbshell"),
];
/// The flags whose value is a file of statements.
const FILE_FLAGS: &[&str] = &[
    "-f",
    "--file",
    "-i",
    "--input-file",
    "-init",
    "--queries-file",
];
/// The flags to which a statement can be attached, as in `-e'DROP …'`.
const STATEMENT_FLAGS: &[&str] = &["-c", "-e", "-q", "-Q"];

impl Walker<'_> {
    /// Records what a client gets in its arguments, in files and on stdin.
    pub(super) fn record_statements(&mut self, run: &Run<'_>) -> Walked<()> {
        let has_subcommand = |(program, word): &(&str, &str)| {
            *program == run.program && run.words.iter().any(|own| own == word)
        };
        if !CLIENTS.contains(&run.program) && !CLIENTS_BY_SUBCOMMAND.iter().any(has_subcommand) {
            return Ok(());
        }
        for word in run.words {
            let text = if word.starts_with("--") && !word.starts_with("-- ") {
                split_at_equals(word).1
            } else {
                STATEMENT_FLAGS
                    .iter()
                    .find_map(|flag| word.strip_prefix(flag))
                    .or(Some(word))
            };
            self.add_statements(text.unwrap_or_default())?;
        }
        for file in FILE_FLAGS
            .iter()
            .flat_map(|flag| run.arguments.values(flag))
        {
            self.add_statements_of(file)?;
        }
        for file in self.state.input_files.clone() {
            self.add_statements_of(&file)?;
        }
        if run.program.ends_with("-cli") {
            // The commands of Redis end with their lines.
            return self.add_statements(&run.input.replace('\n', ";"));
        }
        self.add_statements(run.input)
    }

    fn add_statements_of(&mut self, file: &str) -> Walked<()> {
        let text = match self.written_text(file) {
            Some(text) => text.to_string(),
            None => self.start_of_file(file),
        };
        self.add_statements(&text)
    }

    /// A dump drops its tables near its start, and may be far too long to read.
    fn start_of_file(&self, file: &str) -> String {
        const MAX_BYTES: usize = 256 << 10;
        let mut text = self
            .around
            .machine
            .text_of(&self.absolute(file))
            .unwrap_or_default();
        if text.len() > MAX_BYTES {
            // Half a statement could have lost its `WHERE`.
            let start = &text[..text.floor_char_boundary(MAX_BYTES)];
            text.truncate(start.rfind(';').unwrap_or(0));
        }
        text
    }

    fn add_statements(&mut self, text: &str) -> Walked<()> {
        self.budget.spend(text.len())?;
        let step = self.effects.commands.len().saturating_sub(1);
        let statements = sql::statements(text).into_iter();
        self.effects
            .statements
            .extend(statements.map(|text| Statement { text, step }));
        Ok(())
    }
}
