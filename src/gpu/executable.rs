//! What the driver's compiler tells of a pipeline.

use super::adapter::text;
use super::error::Explain;
use super::{Pipeline, PipelineDesc, PipelineLayout};
use anyhow::Result;
use ash::khr::pipeline_executable_properties::Device as Driver;
use ash::vk::{self, PipelineCreateFlags as Flags, PipelineExecutableStatisticFormatKHR as Format};
use std::ffi::CStr;

const ACTION: &str = "read the compiler's statistics";

/// One stage, as the driver compiled it.
pub struct Executable {
    pub stage: String,
    pub name: String,
    pub figures: Vec<(String, f64)>,
    /// Each form of the code that the driver gives as text, with its name. The machine code is usually last.
    pub listings: Vec<(String, String)>,
}

impl Executable {
    /// Compiles a pipeline only to ask the compiler about it. Empty if the driver does not tell.
    pub fn all(layout: &PipelineLayout, desc: &PipelineDesc, with_listings: bool) -> Result<Vec<Self>> {
        let gpu = &layout.handle.gpu;
        if !gpu.info().compiler_statistics {
            return Ok(Vec::new());
        }
        let listings = if with_listings { Flags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR } else { Flags::empty() };
        let pipeline = Pipeline::with_flags(layout, desc, Flags::CAPTURE_STATISTICS_KHR | listings)?;
        let driver = Driver::new(&gpu.0.instance.raw, &gpu.0.raw);
        let whole = vk::PipelineInfoKHR::default().pipeline(pipeline.handle.raw);
        let mut executables = Vec::new();
        // SAFETY: the extension is on, and the pipeline was made to capture what is asked for.
        unsafe {
            for (index, properties) in (0..).zip(driver.get_pipeline_executable_properties(&whole).trying_to(ACTION)?) {
                let one = vk::PipelineExecutableInfoKHR::default().pipeline(whole.pipeline).executable_index(index);
                let statistics = driver.get_pipeline_executable_statistics(&one).trying_to(ACTION)?;
                executables.push(Self {
                    name: text(properties.name_as_c_str()),
                    stage: format!("{:?}", properties.stages).to_lowercase(),
                    figures: statistics.iter().map(figure).collect(),
                    listings: if with_listings { read_listings(&driver, &one)? } else { Vec::new() },
                });
            }
        }
        Ok(executables)
    }
}

fn figure(statistic: &vk::PipelineExecutableStatisticKHR<'_>) -> (String, f64) {
    // SAFETY: the union is read as its format says.
    let value = unsafe {
        match statistic.format {
            Format::BOOL32 => statistic.value.b32.into(),
            Format::INT64 => statistic.value.i64 as f64,
            Format::UINT64 => statistic.value.u64 as f64,
            _ => statistic.value.f64,
        }
    };
    (text(statistic.name_as_c_str()), value)
}

/// # Safety
/// The executable's pipeline must have been made to capture its internal representations.
unsafe fn read_listings(driver: &Driver, one: &vk::PipelineExecutableInfoKHR<'_>) -> Result<Vec<(String, String)>> {
    // SAFETY: the first call gives each listing's size, and the second gets a buffer of that size for each.
    unsafe {
        let mut listings = driver.get_pipeline_executable_internal_representations(one).trying_to(ACTION)?;
        let mut buffers: Vec<Vec<u8>> = listings.iter().map(|listing| vec![0; listing.data_size]).collect();
        listings.iter_mut().zip(&mut buffers).for_each(|(listing, buffer)| listing.p_data = buffer.as_mut_ptr().cast());
        let fill = driver.fp().get_pipeline_executable_internal_representations_khr;
        fill(driver.device(), one, &mut (listings.len() as u32), listings.as_mut_ptr()).result().trying_to(ACTION)?;
        let texts = listings.iter().zip(buffers).filter(|(listing, _)| listing.is_text == vk::TRUE);
        Ok(texts.map(|(it, bytes)| (text(it.name_as_c_str()), text(CStr::from_bytes_until_nul(&bytes)))).collect())
    }
}
