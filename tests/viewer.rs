//! What `view` does before it has a window. `scripts/test-viewer` drives a real one.
#![cfg(all(feature = "viewer", target_os = "linux"))]

use std::process::Command;

fn failure_without_a_display(args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inkpass"));
    let command = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.arg("view").args(args).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn with_no_display_it_points_to_render() {
    let message = failure_without_a_display(&[]);
    assert!(message.contains("no display") && message.contains("inkpass render"), "{message}");
}

#[test]
fn a_mistyped_key_is_an_error_in_either_variant() {
    for flag in ["--set", "--vs"] {
        let message = failure_without_a_display(&[flag, "cel=4"]);
        assert!(message.contains("did you mean 'cell'"), "{message}");
    }
}
