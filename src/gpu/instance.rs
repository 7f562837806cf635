//! The loader, the instance, and what the validation layer says.

use super::error::{Explain, INSTALL_A_DRIVER};
use crate::error::Error;
use anyhow::Result;
use ash::{ext, khr, vk};
use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const MESSAGES_KEPT: usize = 20;

pub type Messages = Mutex<Vec<String>>;

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    pub messages: Arc<Messages>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

pub fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// Since macOS 14 the system looks in none of the places where the SDK and Homebrew put the loader.
fn load() -> Option<ash::Entry> {
    let sdk = std::env::var("VULKAN_SDK").ok();
    let prefixes = sdk.as_deref().into_iter().chain(["/usr/local", "/opt/homebrew"]);
    let mut elsewhere = prefixes.filter(|_| cfg!(target_os = "macos")).map(|it| format!("{it}/lib/libvulkan.1.dylib"));
    // SAFETY: this loads the system's Vulkan loader, which the entry keeps loaded for as long as the instance lives.
    unsafe { ash::Entry::load().ok().or_else(|| elsewhere.find_map(|path| ash::Entry::load_from(path).ok())) }
}

impl Instance {
    /// `for_window` lists the extensions that a window needs.
    pub fn new(validate: bool, for_window: &[*const c_char]) -> Result<Self> {
        let entry =
            load().ok_or_else(|| Error::NoDevice(format!("the Vulkan loader is missing; {INSTALL_A_DRIVER}")))?;
        // SAFETY: a query with no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.trying_to("list extensions")?;
        let has_debug_utils = offers(&offered, ext::debug_utils::NAME);
        let has_portability = offers(&offered, khr::portability_enumeration::NAME);
        let optional = [
            (has_debug_utils, ext::debug_utils::NAME),
            (has_portability, khr::portability_enumeration::NAME),
            (validate, ext::validation_features::NAME),
        ];
        let mut extensions = for_window.to_vec();
        extensions.extend(optional.iter().filter(|(wanted, _)| *wanted).map(|(_, name)| name.as_ptr()));

        let application = vk::ApplicationInfo::default().application_name(c"inkpass").api_version(vk::API_VERSION_1_3);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        if has_portability {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validate {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: every pointer in `info` is to a local or a static that outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.trying_to("start")?;
        let mut instance = Self { entry, raw, has_debug_utils, messages: Arc::default(), messenger: None };
        if validate {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<()> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(keep_message))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        let utils = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: the messenger is destroyed in `drop`, before `messages` is.
        self.messenger = Some(
            unsafe { utils.create_debug_utils_messenger(&info, None) }.trying_to("listen to the validation layer")?,
        );
        Ok(())
    }
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `messages` is the pointer that `listen` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
    if messages.len() < MESSAGES_KEPT {
        messages.push(text.unwrap_or_default().to_string_lossy().into());
    }
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold the instance, so none is left.
        unsafe {
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.entry, &self.raw).destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
