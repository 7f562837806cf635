//! Opens a report of any version up to this one.

use super::report::{FORMAT, Report, Run};
use crate::error::Error;
use crate::files::{decode_text, read_limited};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;

impl Report {
    /// Reads a report that any version of inkpass up to this one wrote.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_limited(path, MAX_BYTES);
        bytes
            .and_then(|bytes| Self::parse(&decode_text(&bytes)))
            .with_context(|| format!("cannot read the report {}", path.display()))
            .map_err(Error::or_bad_input)
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<Value>,
        }
        match serde_json::from_str(text) {
            Err(error) if error.is_eof() => bail!("it is cut short"),
            Err(error) => bail!("it is not a report from 'inkpass bench --json': {error}"),
            Ok(Version { format: None }) => bail!("it has no format number, so it is not from 'inkpass bench --json'"),
            Ok(Version { format: Some(format) }) => {
                ensure!(format == FORMAT, "it has format {format}, and this inkpass reads format {FORMAT}")
            }
        }
        let report: Self = serde_json::from_str(text).context("it is damaged")?;
        let is_whole =
            |run: &Run| !run.timings.is_empty() && run.timings.values().all(|timing| !timing.samples_ms.is_empty());
        ensure!(!report.runs.is_empty() && report.runs.iter().all(is_whole), "it has no samples");
        Ok(report)
    }
}
