//! Results go to stdout; progress and notes go to stderr.

use crate::measure::Outcome;
use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

static STDOUT_IS_RESERVED: AtomicBool = AtomicBool::new(false);

/// Gives stdout to an output file. Results go to stderr from then on.
pub fn reserve_stdout() {
    STDOUT_IS_RESERVED.store(true, Ordering::Relaxed);
}

/// Spells out the characters that a terminal would obey, since names come from files. JSON stays valid.
pub fn printable(text: &str) -> String {
    let is_command = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_command(letter) { shown += &format!("\\u{:04x}", u32::from(letter)) } else { shown.push(letter) }
    }
    shown
}

/// A reader that has had enough, as `head` does, is no error.
pub fn write_stdout(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to stdout"),
        _ => Ok(()),
    }
}

/// Prints a result.
pub fn print(result: impl Display) -> Result<()> {
    if STDOUT_IS_RESERVED.load(Ordering::Relaxed) {
        note(result);
        return Ok(());
    }
    write_stdout(printable(&format!("{result}\n")).as_bytes())
}

pub fn print_json(result: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(result)?)
}

pub fn note(text: impl Display) {
    // There is nowhere left to report that stderr has failed.
    let _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

pub fn notes(texts: &[String]) {
    texts.iter().for_each(|text| note(format_args!("note: {text}")));
}

/// A plain table. Columns whose heading starts with `>` are aligned to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.iter().map(|heading| printable(heading.trim_start_matches('>'))))
        .add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Prints one of a report's tables, unless it is empty.
pub fn print_table(it: &crate::measure::Table) -> Result<()> {
    let headings: Vec<&str> = it.headings.iter().map(String::as_str).collect();
    if it.rows.is_empty() { Ok(()) } else { print(table(&headings, it.rows.clone()) + "\n") }
}

/// A bar on stderr, shown only on a terminal and cleared when dropped.
pub fn progress(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}").expect("the template is valid");
    ProgressBar::new(steps).with_style(style)
}

/// 3 if a check that the user asked for did not hold.
pub fn status_of(outcomes: impl IntoIterator<Item = Outcome>) -> ExitCode {
    if outcomes.into_iter().any(|outcome| outcome == Outcome::Failed) { 3.into() } else { ExitCode::SUCCESS }
}
