//! Physical devices: what each can do, and which to take.

use super::error::INSTALL_A_DRIVER;
use super::instance::{Instance, offers};
use crate::error::Error;
use anyhow::{Result, bail};
use ash::{khr, vk};
use serde::{Deserialize, Serialize};
use std::ffi::CStr;

/// Best first. Every device has the last.
pub const DEPTH_FORMATS: [vk::Format; 3] =
    [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32, vk::Format::D16_UNORM];

/// What sort of device it is, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    /// A card of its own.
    Discrete,
    /// Part of the processor.
    Integrated,
    /// Virtual, or of no stated kind.
    #[default]
    Other,
    /// A program that runs on the CPU.
    Software,
}

/// A device as `inkpass devices` and reports describe it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeviceInfo {
    /// What `--device` takes.
    pub index: usize,
    /// The device's name.
    pub name: String,
    /// What sort of device it is.
    pub kind: DeviceKind,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version that it supports.
    pub vulkan: String,
    /// The layers that are active on it.
    pub layers: Vec<String>,
    /// The values that `msaa` can take.
    pub samples: Vec<u32>,
    /// Bits of a timestamp that count; 0 if it has no timestamps.
    pub timestamp_bits: u32,
    /// Nanoseconds a tick.
    pub timestamp_period_ns: f32,
    /// Whether it counts shader invocations.
    pub pipeline_statistics: bool,
    /// Whether its compiler reports figures for `inkpass stats`.
    pub compiler_statistics: bool,
    /// Why inkpass cannot use it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfit: Option<String>,
}

impl std::fmt::Display for DeviceInfo {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} ({}; {})", self.name, format!("{:?}", self.kind).to_lowercase(), self.driver)
    }
}

pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub limits: vk::PhysicalDeviceLimits,
    pub features: vk::PhysicalDeviceFeatures,
    pub extensions: Vec<vk::ExtensionProperties>,
    pub queue_family: u32,
    pub memory_types: Vec<vk::MemoryPropertyFlags>,
    /// The most precise one that it can draw to.
    pub depth_format: vk::Format,
    /// Whether device-local buffers that the host can map are filled in place, with no staging.
    pub writes_in_place: bool,
    /// Lavapipe before Mesa 26 counts fragments that the depth test rejected, several times over on small triangles.
    pub miscounts_fragments: bool,
}

/// Whether a queue family of a device can show a window.
pub type CanPresent<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

/// A string that the driver gave.
pub fn text(chars: Result<&CStr, std::ffi::FromBytesUntilNulError>) -> String {
    chars.unwrap_or_default().to_string_lossy().into()
}

impl Adapter {
    pub fn all(instance: &Instance, can_present: CanPresent<'_>) -> Result<Vec<Self>> {
        // SAFETY: the instance is alive.
        let devices = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        if devices.is_empty() {
            bail!(Error::NoDevice(format!("no Vulkan device was found; {INSTALL_A_DRIVER}")));
        }
        Ok(devices
            .into_iter()
            .enumerate()
            .map(|(index, raw)| Self::describe(&instance.raw, index, raw, can_present))
            .collect())
    }

    fn describe(instance: &ash::Instance, index: usize, raw: vk::PhysicalDevice, can_present: CanPresent<'_>) -> Self {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        // SAFETY: `raw` came from this instance, and the 1.2 structure is asked only of a device that has it.
        let (properties, features, families, extensions, layers) = unsafe {
            let properties = instance.get_physical_device_properties(raw);
            if properties.api_version >= vk::API_VERSION_1_2 {
                instance.get_physical_device_properties2(
                    raw,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut driver),
                );
            }
            (
                properties,
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw).unwrap_or_default(),
                instance.enumerate_device_layer_properties(raw).unwrap_or_default(),
            )
        };
        let (limits, version) = (properties.limits, properties.api_version);
        let draws = |&(at, family): &(u32, &vk::QueueFamilyProperties)| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE) && can_present(raw, at)
        };
        let family = (0..).zip(&families).filter(draws).min_by_key(|(_, family)| family.timestamp_valid_bits == 0);
        let vulkan = format!(
            "{}.{}.{}",
            vk::api_version_major(version),
            vk::api_version_minor(version),
            vk::api_version_patch(version)
        );
        let unfit = match family {
            _ if version < vk::API_VERSION_1_3 => {
                Some(format!("it has Vulkan {vulkan}, and inkpass needs 1.3; update its driver"))
            }
            None => Some("it has no queue that can draw here".into()),
            Some(_) => None,
        };
        let sample_counts = (limits.framebuffer_color_sample_counts & limits.framebuffer_depth_sample_counts).as_raw();
        let info = DeviceInfo {
            index,
            name: text(properties.device_name_as_c_str()),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::CPU => DeviceKind::Software,
                _ => DeviceKind::Other,
            },
            driver: format!("{} {}", text(driver.driver_name_as_c_str()), text(driver.driver_info_as_c_str())),
            vulkan,
            layers: layers.iter().map(|layer| text(layer.layer_name_as_c_str())).collect(),
            samples: [1, 2, 4, 8, 16].into_iter().filter(|count| sample_counts & count != 0).collect(),
            timestamp_bits: family.map_or(0, |(_, family)| family.timestamp_valid_bits),
            timestamp_period_ns: limits.timestamp_period,
            pipeline_statistics: features.pipeline_statistics_query == vk::TRUE,
            compiler_statistics: offers(&extensions, khr::pipeline_executable_properties::NAME),
            unfit,
        };
        let can_draw_depth = |&format: &vk::Format| {
            // SAFETY: `raw` came from this instance.
            let properties = unsafe { instance.get_physical_device_format_properties(raw, format) };
            let needed = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::SAMPLED_IMAGE;
            properties.optimal_tiling_features.contains(needed)
        };
        // SAFETY: likewise.
        let memory = unsafe { instance.get_physical_device_memory_properties(raw) };
        Self {
            raw,
            info,
            limits,
            features,
            extensions,
            queue_family: family.map_or(0, |(at, _)| at),
            memory_types: memory.memory_types_as_slice().iter().map(|it| it.property_flags).collect(),
            depth_format: DEPTH_FORMATS.into_iter().find(can_draw_depth).unwrap_or(vk::Format::D16_UNORM),
            writes_in_place: true,
            miscounts_fragments: driver.driver_id == vk::DriverId::MESA_LLVMPIPE
                && vk::api_version_major(properties.driver_version) < 26,
        }
    }
}

/// The index of the best fit device among those that `wanted` names: by index, or by part of its name, driver or kind.
pub fn choose(devices: &[DeviceInfo], wanted: Option<&str>) -> Result<usize> {
    let is_wanted = |device: &&DeviceInfo| match wanted.map(|text| (text, text.parse::<usize>())) {
        None => true,
        Some((_, Ok(index))) if index < 100 => device.index == index,
        Some((text, _)) => {
            let text = text.to_lowercase().replace("lavapipe", "llvmpipe");
            device.to_string().to_lowercase().contains(&text)
        }
    };
    let best = devices.iter().filter(is_wanted).min_by_key(|device| (device.unfit.is_some(), device.kind)).ok_or_else(
        || {
            let list: Vec<String> = devices.iter().map(|device| format!("{}: {}", device.index, device.name)).collect();
            Error::NoDevice(format!(
                "no device matches '{}'; there are {}",
                wanted.unwrap_or_default(),
                list.join(", ")
            ))
        },
    )?;
    match &best.unfit {
        Some(reason) => {
            bail!(Error::NoDevice(format!("cannot use {}: {reason}. 'inkpass devices' lists the others", best.name)))
        }
        None => Ok(best.index),
    }
}

/// Why each device of a better kind than the chosen one was not taken.
pub fn passed_over(devices: &[DeviceInfo], chosen: &DeviceInfo) -> Vec<String> {
    let reason = |it: &DeviceInfo| Some(format!("{} was passed over: {}", it.name, it.unfit.as_ref()?));
    devices.iter().filter(|device| device.kind < chosen.kind).filter_map(reason).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laptop() -> Vec<DeviceInfo> {
        let kinds =
            [("llvmpipe", DeviceKind::Software), ("Iris", DeviceKind::Integrated), ("RTX 4060", DeviceKind::Discrete)];
        (0..)
            .zip(kinds)
            .map(|(index, (name, kind))| DeviceInfo { index, name: name.into(), kind, ..Default::default() })
            .collect()
    }

    #[test]
    fn prefers_discrete_then_integrated_and_passes_over_the_unfit() {
        let mut devices = laptop();
        assert_eq!(choose(&devices, None).unwrap(), 2);
        devices[2].unfit = Some("it has Vulkan 1.2".into());
        assert_eq!(choose(&devices, None).unwrap(), 1);
        assert_eq!(passed_over(&devices, &devices[1]), ["RTX 4060 was passed over: it has Vulkan 1.2"]);
        assert!(choose(&devices, Some("rtx")).unwrap_err().to_string().contains("Vulkan 1.2"));
    }

    #[test]
    fn finds_a_device_by_index_or_text() {
        let found = ["1", "4060", "lavapipe", "software"].map(|text| choose(&laptop(), Some(text)).unwrap());
        assert_eq!(found, [1, 2, 0, 0]);
        assert!(choose(&laptop(), Some("7")).unwrap_err().to_string().contains("1: Iris"));
    }
}
