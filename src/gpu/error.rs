//! Vulkan's error codes as messages that say what to do.

use crate::error::Error;
use anyhow::{Result, anyhow};
use ash::vk;

pub const INSTALL_A_DRIVER: &str = "install your GPU's Vulkan driver, or Mesa's lavapipe (on Debian and Ubuntu: apt install libvulkan1 mesa-vulkan-drivers)";
pub const USE_LESS_MEMORY: &str = "try a smaller --size, msaa or shadow.size, or close other programs";

pub fn explained(code: vk::Result, action: &str) -> anyhow::Error {
    match code {
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            Error::OutOfMemory(format!("not enough memory to {action}; {USE_LESS_MEMORY}")).into()
        }
        vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost(format!(
            "the device was lost while trying to {action}. A frame may have outlasted the driver's watchdog: \
             try a smaller --size, look for an endless loop in a custom style, or run with --validate"
        ))
        .into(),
        vk::Result::ERROR_INCOMPATIBLE_DRIVER => {
            Error::NoDevice(format!("no Vulkan driver was found; {INSTALL_A_DRIVER}")).into()
        }
        vk::Result::ERROR_LAYER_NOT_PRESENT => {
            anyhow!(
                "--validate needs the Khronos validation layer: install the Vulkan SDK, or the package vulkan-validationlayers"
            )
        }
        other => anyhow!("Vulkan could not {action}: {other:?}"),
    }
}

pub trait Explain<T> {
    /// `action` completes "could not ...".
    fn trying_to(self, action: &str) -> Result<T>;
}

impl<T> Explain<T> for Result<T, vk::Result> {
    fn trying_to(self, action: &str) -> Result<T> {
        self.map_err(|code| explained(code, action))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_have_a_kind_and_say_what_to_do() {
        let kind = |code| explained(code, "draw").context("outer").downcast::<Error>().unwrap();
        assert!(matches!(kind(vk::Result::ERROR_OUT_OF_HOST_MEMORY), Error::OutOfMemory(_)));
        assert!(matches!(kind(vk::Result::ERROR_DEVICE_LOST), Error::DeviceLost(_)));
        let message = |code| explained(code, "draw").to_string();
        assert!(message(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY).contains("smaller --size"));
        assert!(message(vk::Result::ERROR_DEVICE_LOST).contains("--validate"));
        assert!(message(vk::Result::ERROR_INCOMPATIBLE_DRIVER).contains("mesa-vulkan-drivers"));
    }
}
