//! Results go to stdout; progress and notes go to stderr.

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{ErrorKind, Write};

/// Prints a result. A reader that has had enough, as `head` does, is no error.
pub fn print(result: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn print_json(result: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(result)?)
}

pub fn note(text: impl Display) {
    // There is nowhere left to report that stderr has failed.
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn notes(texts: &[String]) {
    texts.iter().for_each(|text| note(format_args!("note: {text}")));
}

/// A plain table. Columns whose heading starts with `>` are aligned to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.iter().map(|heading| heading.trim_start_matches('>')))
        .add_rows(rows);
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
