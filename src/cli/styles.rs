//! `inkpass styles`.

use super::terminal::{print, print_json, table};
use crate::param::{Kind, Param};
use crate::settings::KEY;
use crate::{Recipe, Style, Styled, common_params, preset_names};
use anyhow::Result;
use serde_json::{Value, json};

/// Lists the styles and presets, or every setting of one style
#[derive(clap::Args)]
pub struct Args {
    /// A built-in style or a GLSL file
    name: Option<String>,
    /// Prints JSON, with every setting
    #[arg(long)]
    json: bool,
    /// Prints the settings reference as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

const COLUMNS: [&str; 6] = ["key", "type", "default", "range", "unit", "meaning"];

pub fn run(args: &Args) -> Result<()> {
    let names: Vec<&str> = args.name.as_deref().map_or_else(|| Style::built_in().collect(), |name| vec![name]);
    let styles: Vec<Styled> =
        names.iter().map(|name| Ok(Recipe::new().set(KEY.style, name).resolve()?.base)).collect::<Result<_>>()?;
    match (&args.name, &styles[..]) {
        _ if args.markdown => print(markdown(&styles).trim_end()),
        (Some(_), [styled]) if args.json => print_json(&described(styled)),
        (Some(_), [styled]) => {
            let own_first = styled.style.header.params.iter().chain(styled.common_params());
            let rows = own_first.map(|param| row(param, &styled.values.get(&param.name).to_string()));
            print(format_args!("{}\n\n{}", styled.style.header.summary, table(&COLUMNS, rows)))
        }
        _ if args.json => print_json(&styles.iter().map(described).collect::<Value>()),
        _ => {
            let rows = styles.iter().map(|styled| vec![styled.style.name.clone(), styled.style.header.summary.clone()]);
            let presets: Vec<&str> = preset_names().collect();
            print(format_args!(
                "{}\n\npresets: {}\n\n'inkpass styles NAME' lists a style's settings.",
                table(&["style", ""], rows),
                presets.join(", ")
            ))
        }
    }
}

fn row(param: &Param, default: &str) -> Vec<String> {
    [&param.name, param.kind.name(), default, &param.kind.allowed(), &param.unit, &param.meaning]
        .map(str::to_owned)
        .into()
}

fn described(styled: &Styled) -> Value {
    let setting = |param: &Param| {
        let end = |number: &f32| crate::param::Value::Float(*number).to_json();
        json!({
            "key": param.name,
            "type": param.kind.name(),
            "default": styled.values.get(&param.name).to_json(),
            "range": param.kind.range().map(|range| [end(range.start()), end(range.end())]),
            "choices": if let Kind::Choice(words) = &param.kind { Some(words) } else { None },
            "unit": param.unit,
            "meaning": param.meaning,
        })
    };
    json!({ "name": styled.style.name, "summary": styled.style.header.summary, "settings": styled.params().map(setting).collect::<Value>() })
}

fn markdown(styles: &[Styled]) -> String {
    let section = |title: &str, introduction: &str, params: &[Param]| {
        let line = |param: &Param| {
            let mut cells = row(param, &param.default.to_string());
            [0, 2].into_iter().for_each(|at| cells[at] = format!("`{}`", cells[at]));
            format!("| {} |\n", cells.join(" | "))
        };
        let heading = if params.is_empty() {
            String::new()
        } else {
            format!("| {} |\n|{}\n", COLUMNS.join(" | "), "---|".repeat(6))
        };
        format!("## {title}\n\n{introduction}\n\n{heading}{}\n", params.iter().map(line).collect::<String>())
    };
    let mut page =
        String::from("# Settings\n\n`inkpass styles --markdown` writes this page from the declarations.\n\n");
    page += &section("Every style", "Set a key with `--set KEY=VALUE`, or in a preset.", common_params());
    for Styled { style, .. } in styles {
        let defaults: Vec<String> =
            style.header.defaults.iter().map(|(key, value)| format!("`{key} = {value}`")).collect();
        let also =
            if defaults.is_empty() { String::new() } else { format!(" It starts from {}.", defaults.join(", ")) };
        page += &section(&style.name, &format!("{}{also}", style.header.summary), &style.header.params);
    }
    page
}
