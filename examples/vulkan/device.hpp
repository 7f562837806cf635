// The Vulkan that any host has already: a device, one command buffer, buffers and images.
// It draws one frame and exits, so nothing is freed and one barrier serves for every hazard.
#pragma once
#define VULKAN_HPP_NO_SMART_HANDLE
#include <vulkan/vulkan.hpp>

#include <cstring>
#include <stdexcept>

struct Buffer {
    vk::Buffer handle;
    void* mapped;
};

struct Image {
    vk::Image handle;
    vk::ImageView view;
    vk::Extent2D size;
};

// Every image stays in this layout. docs/porting.md has the layouts and barriers that an engine would use.
constexpr vk::ImageLayout LAYOUT = vk::ImageLayout::eGeneral;

struct Device {
    vk::PhysicalDevice physical;
    vk::Device handle;
    vk::Queue queue;
    vk::CommandBuffer commands;

    Device() {
        vk::ApplicationInfo application("inkpass example", 1, nullptr, 0, VK_API_VERSION_1_3);
        for (auto candidate : vk::createInstance({{}, &application}).enumeratePhysicalDevices()) {
            auto families = candidate.getQueueFamilyProperties();
            for (uint32_t family = 0; family < families.size(); family++) {
                bool draws = bool(families[family].queueFlags & vk::QueueFlagBits::eGraphics);
                if (draws && candidate.getProperties().apiVersion >= VK_API_VERSION_1_3) {
                    open(candidate, family);
                    return;
                }
            }
        }
        throw std::runtime_error("no device has Vulkan 1.3");
    }

    Buffer buffer(const void* bytes, size_t size) {
        using Usage = vk::BufferUsageFlagBits;
        using Memory = vk::MemoryPropertyFlagBits;
        auto usage = Usage::eVertexBuffer | Usage::eIndexBuffer | Usage::eUniformBuffer | Usage::eTransferSrc | Usage::eTransferDst;
        auto buffer = handle.createBuffer({{}, size, usage});
        auto memory = allocate(handle.getBufferMemoryRequirements(buffer), Memory::eHostVisible | Memory::eHostCoherent);
        handle.bindBufferMemory(buffer, memory, 0);
        void* mapped = handle.mapMemory(memory, 0, size);
        if (bytes) std::memcpy(mapped, bytes, size);
        return {buffer, mapped};
    }

    Image image(vk::Format format, vk::Extent2D size, vk::ImageUsageFlags usage) {
        bool is_depth = bool(usage & vk::ImageUsageFlagBits::eDepthStencilAttachment);
        vk::ImageSubresourceRange all(is_depth ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1);
        auto image = handle.createImage(
            {{}, vk::ImageType::e2D, format, vk::Extent3D(size, 1), 1, 1, vk::SampleCountFlagBits::e1, vk::ImageTiling::eOptimal, usage});
        handle.bindImageMemory(image, allocate(handle.getImageMemoryRequirements(image), {}), 0);
        vk::ImageMemoryBarrier first({}, ANY_ACCESS, vk::ImageLayout::eUndefined, LAYOUT, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, image, all);
        commands.pipelineBarrier(ANY_STAGE, ANY_STAGE, {}, {}, {}, first);
        return {image, handle.createImageView({{}, image, vk::ImageViewType::e2D, format, {}, all}), size};
    }

    void upload(const Image& image, const void* rgba) {
        commands.copyBufferToImage(buffer(rgba, bytes_of(image)).handle, image.handle, LAYOUT, whole(image));
    }

    void barrier() {
        vk::MemoryBarrier everything(vk::AccessFlagBits::eMemoryWrite, ANY_ACCESS);
        commands.pipelineBarrier(ANY_STAGE, ANY_STAGE | vk::PipelineStageFlagBits::eHost, {}, everything, {}, {});
    }

    // Runs all that was recorded, and returns the image's pixels.
    const void* finish(const Image& image) {
        auto pixels = buffer(nullptr, bytes_of(image));
        barrier();
        commands.copyImageToBuffer(image.handle, LAYOUT, pixels.handle, whole(image));
        barrier();
        commands.end();
        queue.submit(vk::SubmitInfo().setCommandBuffers(commands));
        queue.waitIdle();
        return pixels.mapped;
    }

private:
    static constexpr vk::PipelineStageFlags ANY_STAGE = vk::PipelineStageFlagBits::eAllCommands;
    static constexpr vk::AccessFlags ANY_ACCESS = vk::AccessFlags(VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);

    static size_t bytes_of(const Image& image) { return size_t(4) * image.size.width * image.size.height; }

    static vk::BufferImageCopy whole(const Image& image) {
        return {0, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {}, vk::Extent3D(image.size, 1)};
    }

    void open(vk::PhysicalDevice chosen, uint32_t family) {
        physical = chosen;
        float priority = 1;
        vk::DeviceQueueCreateInfo queues({}, family, 1, &priority);
        auto features = vk::PhysicalDeviceVulkan13Features().setDynamicRendering(true);
        handle = physical.createDevice(vk::DeviceCreateInfo({}, queues).setPNext(&features));
        queue = handle.getQueue(family, 0);
        commands = handle.allocateCommandBuffers({handle.createCommandPool({{}, family}), vk::CommandBufferLevel::ePrimary, 1})[0];
        commands.begin(vk::CommandBufferBeginInfo());
    }

    vk::DeviceMemory allocate(vk::MemoryRequirements needs, vk::MemoryPropertyFlags wanted) {
        auto memory = physical.getMemoryProperties();
        for (uint32_t type = 0; type < memory.memoryTypeCount; type++) {
            if ((needs.memoryTypeBits >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
                return handle.allocateMemory({needs.size, type});
            }
        }
        throw std::runtime_error("no memory type suits");
    }
};
