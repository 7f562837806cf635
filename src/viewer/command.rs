//! The command lines that draw or time what the window shows.

use super::build::Viewport;
use super::choices::{Choices, Keys};
use crate::settings::{KEY, Settings};
use anyhow::{Context, Result};

/// `settings` are those of `variant`, fitted to the window.
pub fn render(choices: &Choices, variant: usize, settings: &Settings) -> Result<String> {
    let output = ["-o", "out.png"].map(String::from);
    line("render", choices, keys(choices, variant, settings), output.into())
}

/// `settings` are those of each variant, fitted to the window.
pub fn bench(choices: &Choices, settings: &[Settings]) -> Result<String> {
    let first = keys(choices, 0, &settings[0]);
    let second = settings.get(1).map(|settings| keys(choices, 1, settings)).unwrap_or_default();
    let differences = second.iter().filter(|(key, value)| first.get(*key) != Some(value));
    let versus = differences.flat_map(|(key, value)| ["--vs".into(), format!("{key}={value}")]).collect();
    line("bench", choices, first, versus)
}

/// A variant's keys, with the window's added, and without those left over from other styles.
fn keys(choices: &Choices, variant: usize, settings: &Settings) -> Keys {
    let mut keys = choices.keys_of(variant);
    keys.retain(|key, _| settings.takes_key(key));
    keys.extend(Viewport::keys().map(|key| (key.into(), settings.base.values.get(key).clone())));
    keys
}

fn line(command: &str, choices: &Choices, keys: Keys, rest: Vec<String>) -> Result<String> {
    let mut words = vec!["inkpass".to_owned(), command.into()];
    if let Some(input) = &choices.input {
        // Absolute, so that it cannot be taken for a flag.
        words.push(std::path::absolute(input)?.to_str().context("the input's path is not UTF-8")?.into());
    }
    words.extend(choices.preset.iter().flat_map(|preset| ["--preset".into(), preset.clone()]));
    words.extend(keys.into_iter().flat_map(|(key, value)| {
        let has_flag = key == KEY.style || key == KEY.size;
        if has_flag { [format!("--{key}"), value.to_string()] } else { ["--set".into(), format!("{key}={value}")] }
    }));
    Ok(shlex::try_join(words.iter().chain(&rest).map(String::as_str))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_survive_a_shell_and_carry_only_keys_that_apply() {
        let mut choices =
            Choices { input: Some("it's $here.glb".into()), versus: Some(Keys::new()), ..Default::default() };
        choices.set(0, "style", "cel");
        choices.set(0, "paper", "#102030");
        choices.set(0, "cyan_angle", 20);
        choices.set(1, "style", "cmyk");
        let settings: Vec<_> = choices.recipes().unwrap().iter().map(|it| it.resolve_leniently().unwrap()).collect();

        let words = shlex::split(&render(&choices, 0, &settings[0]).unwrap()).unwrap();
        assert!(words[2].ends_with("it's $here.glb") && words.contains(&"paper=#102030".into()));
        assert!(!words.iter().any(|word| word.contains("cyan_angle")));
        let words = shlex::split(&bench(&choices, &settings).unwrap()).unwrap();
        assert!(words.ends_with(&["--vs", "cyan_angle=20", "--vs", "style=cmyk"].map(String::from)));
    }
}
