// Draws the reference of `inkpass export --target spirv`, from the exported folder alone.
//
//     g++ -std=c++17 examples/vulkan/main.cpp -o play -lvulkan -lstb
//     ./play DIR OUT.png
#include "device.hpp"

#include <nlohmann/json.hpp>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

using json = nlohmann::json;
constexpr auto BOTH_STAGES = vk::ShaderStageFlags(VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);

// The manifest names Vulkan's values as the specification does, less their prefixes.
template <typename Enum> Enum named(const json& name) {
#define NAME(prefix, name) {#name, VK_##prefix##_##name}
    static const std::map<std::string, int> values = {
        NAME(FORMAT, R8G8B8A8_SRGB), NAME(FORMAT, R8G8B8A8_UNORM), NAME(FORMAT, R16G16B16A16_UNORM),
        NAME(FORMAT, A2B10G10R10_UNORM_PACK32), NAME(FORMAT, R32G32_SFLOAT), NAME(FORMAT, R32G32B32_SFLOAT),
        NAME(FORMAT, R32G32B32A32_SFLOAT), NAME(FORMAT, D16_UNORM), NAME(FORMAT, X8_D24_UNORM_PACK32), NAME(FORMAT, D32_SFLOAT),
        NAME(DESCRIPTOR_TYPE, UNIFORM_BUFFER), NAME(DESCRIPTOR_TYPE, COMBINED_IMAGE_SAMPLER),
        NAME(DESCRIPTOR_TYPE, SAMPLED_IMAGE), NAME(DESCRIPTOR_TYPE, SAMPLER),
        NAME(COMPARE_OP, LESS), NAME(COMPARE_OP, LESS_OR_EQUAL), NAME(COMPARE_OP, GREATER), NAME(COMPARE_OP, GREATER_OR_EQUAL),
        NAME(CULL_MODE, NONE), {"FRONT", VK_CULL_MODE_FRONT_BIT}, {"BACK", VK_CULL_MODE_BACK_BIT},
        NAME(FRONT_FACE, COUNTER_CLOCKWISE),
        NAME(FILTER, NEAREST), NAME(FILTER, LINEAR), NAME(SAMPLER_ADDRESS_MODE, CLAMP_TO_EDGE), NAME(SAMPLER_ADDRESS_MODE, REPEAT),
        NAME(VERTEX_INPUT_RATE, VERTEX), NAME(VERTEX_INPUT_RATE, INSTANCE), NAME(PRIMITIVE_TOPOLOGY, TRIANGLE_LIST),
        NAME(ATTACHMENT_LOAD_OP, CLEAR), NAME(ATTACHMENT_LOAD_OP, LOAD), NAME(INDEX_TYPE, UINT32),
    };
    if (!values.count(name)) throw std::runtime_error("this example does not know " + name.dump());
    return Enum(values.at(name));
}

// The 32-bit words of a list of push or specialization constants.
std::vector<uint32_t> words_of(const json& constants) {
    std::vector<uint32_t> words;
    for (auto& constant : constants) {
        size_t at = constant.at("offset").get<size_t>() / 4;
        words.resize(std::max(words.size(), at + constant.at("default").size()));
        for (auto& value : constant.at("default")) {
            float number = value;
            if (constant.value("type", "float") == "float") std::memcpy(&words[at++], &number, 4);
            else words[at++] = value.get<int32_t>();
        }
    }
    return words;
}

class Player {
public:
    explicit Player(std::filesystem::path from) : folder(std::move(from)), manifest(json::parse(read("manifest.json"))) {
        for (auto& [name, file] : manifest["reference"]["buffers"].items()) {
            auto bytes = read(file);
            buffers[name] = device.buffer(bytes.data(), bytes.size()).handle;
        }
        for (auto& [name, image] : manifest["images"].items()) {
            images[name] = image.contains("file") ? texture(image) : attachment(image);
        }
        bind_resources();
    }

    void draw(const char* output) {
        for (auto& pass : manifest["passes"]) {
            if (pass["enabled"]) record(pass);
        }
        auto& picture = images.at("picture");
        if (!stbi_write_png(output, picture.size.width, picture.size.height, 4, device.finish(picture), 0)) {
            throw std::runtime_error(std::string("cannot write ") + output);
        }
    }

private:
    using Usage = vk::ImageUsageFlagBits;
    std::filesystem::path folder;
    json manifest;
    Device device;
    std::map<std::string, vk::Buffer> buffers;
    std::map<std::string, Image> images;
    vk::PipelineLayout layout;

    std::vector<char> read(const std::string& name) const {
        std::ifstream file(folder / name, std::ios::binary);
        if (!file) throw std::runtime_error("cannot read " + (folder / name).string());
        return {std::istreambuf_iterator<char>(file), {}};
    }

    Image texture(const json& spec) {
        int width, height;
        auto png = read(spec["file"]);
        auto* pixels = stbi_load_from_memory(reinterpret_cast<stbi_uc*>(png.data()), int(png.size()), &width, &height, nullptr, 4);
        if (!pixels) throw std::runtime_error("cannot decode " + spec["file"].dump());
        auto image = device.image(named<vk::Format>(spec["format"]), vk::Extent2D(width, height), Usage::eSampled | Usage::eTransferDst);
        device.upload(image, pixels);
        stbi_image_free(pixels);
        return image;
    }

    Image attachment(const json& spec) {
        bool is_color = spec["format"].get<std::string>()[0] == 'R';
        auto usage = is_color ? Usage::eColorAttachment | Usage::eTransferSrc : vk::ImageUsageFlags(Usage::eDepthStencilAttachment);
        if (spec.contains("sampler")) usage |= Usage::eSampled;
        return device.image(named<vk::Format>(spec["format"]), {spec["size"][0].get<uint32_t>(), spec["size"][1].get<uint32_t>()}, usage);
    }

    vk::Sampler sampler(const json& spec) {
        auto filter = named<vk::Filter>(spec["filter"]);
        auto address = named<vk::SamplerAddressMode>(spec["address_mode"]);
        vk::SamplerCreateInfo info({}, filter, filter, vk::SamplerMipmapMode::eNearest, address, address, address);
        if (!spec["compare"].is_null()) info.setCompareEnable(true).setCompareOp(named<vk::CompareOp>(spec["compare"]));
        return device.handle.createSampler(info);
    }

    // All passes share one layout, so the sets are bound once.
    void bind_resources() {
        std::vector<std::vector<vk::DescriptorSetLayoutBinding>> by_set;
        std::vector<vk::DescriptorPoolSize> sizes;
        for (auto& binding : manifest["bindings"]) {
            size_t set = binding["set"];
            auto type = named<vk::DescriptorType>(binding["type"]);
            by_set.resize(std::max(by_set.size(), set + 1));
            by_set[set].emplace_back(binding["binding"].get<uint32_t>(), type, 1, BOTH_STAGES);
            sizes.emplace_back(type, 1);
        }
        std::vector<vk::DescriptorSetLayout> set_layouts;
        for (auto& bindings : by_set) set_layouts.push_back(device.handle.createDescriptorSetLayout({{}, bindings}));
        vk::PushConstantRange push(BOTH_STAGES, 0, manifest["structs"]["push_constants"]["size"].get<uint32_t>());
        layout = device.handle.createPipelineLayout({{}, set_layouts, push});

        auto pool = device.handle.createDescriptorPool({{}, uint32_t(by_set.size()), sizes});
        auto sets = device.handle.allocateDescriptorSets({pool, set_layouts});
        for (auto& binding : manifest["bindings"]) {
            std::string name = binding["name"];
            auto type = named<vk::DescriptorType>(binding["type"]);
            vk::WriteDescriptorSet write(sets[binding["set"].get<size_t>()], binding["binding"].get<uint32_t>(), 0, 1, type);
            vk::DescriptorBufferInfo buffer;
            vk::DescriptorImageInfo image;
            if (type == vk::DescriptorType::eUniformBuffer) {
                write.setBufferInfo(buffer.setBuffer(buffers.at(name)).setRange(VK_WHOLE_SIZE));
            } else {
                write.setImageInfo(image = {sampler(manifest["images"][name]["sampler"]), images.at(name).view, LAYOUT});
            }
            device.handle.updateDescriptorSets(write, {});
        }
        device.commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, layout, 0, sets, {});
    }

    vk::Pipeline pipeline(json& pass, const vk::Rect2D& area) {
        auto words = words_of(pass["specialization"]);
        std::vector<vk::SpecializationMapEntry> entries;
        for (auto& constant : pass["specialization"]) {
            for (uint32_t at = 0; at < constant["default"].size(); at++) {
                entries.emplace_back(constant["id"].get<uint32_t>() + at, constant["offset"].get<uint32_t>() + 4 * at, 4);
            }
        }
        vk::SpecializationInfo constants(uint32_t(entries.size()), entries.data(), 4 * words.size(), words.data());
        std::vector<vk::PipelineShaderStageCreateInfo> stages;
        for (auto [key, stage] : {std::pair{"vertex", vk::ShaderStageFlagBits::eVertex}, {"fragment", vk::ShaderStageFlagBits::eFragment}}) {
            if (pass[key].is_null()) continue;
            auto code = read(pass[key]);
            auto module = device.handle.createShaderModule({{}, code.size(), reinterpret_cast<uint32_t*>(code.data())});
            stages.push_back({{}, stage, module, "main", entries.empty() ? nullptr : &constants});
        }

        std::vector<vk::VertexInputBindingDescription> streams;
        std::vector<vk::VertexInputAttributeDescription> attributes;
        for (auto& stream : pass["vertex_bindings"]) {
            uint32_t binding = stream["binding"];
            streams.emplace_back(binding, stream["stride"].get<uint32_t>(), named<vk::VertexInputRate>(stream["input_rate"]));
            for (auto& it : stream["attributes"]) {
                attributes.emplace_back(it["location"].get<uint32_t>(), binding, named<vk::Format>(it["format"]), it["offset"].get<uint32_t>());
            }
        }
        vk::PipelineVertexInputStateCreateInfo input({}, streams, attributes);
        vk::PipelineInputAssemblyStateCreateInfo assembly({}, named<vk::PrimitiveTopology>(pass["topology"]));
        vk::Viewport whole(0, 0, float(area.extent.width), float(area.extent.height), 0, 1);
        vk::PipelineViewportStateCreateInfo viewport({}, whole, area);
        float bias = pass["depth_bias"]["constant"], slope = pass["depth_bias"]["slope"];
        vk::PipelineRasterizationStateCreateInfo raster(
            {}, false, false, vk::PolygonMode::eFill, named<vk::CullModeFlagBits>(pass["cull_mode"]),
            named<vk::FrontFace>(pass["front_face"]), bias != 0 || slope != 0, bias, 0, slope, 1);
        vk::PipelineMultisampleStateCreateInfo samples({}, vk::SampleCountFlagBits(pass["samples"].get<uint32_t>()));

        vk::PipelineRenderingCreateInfo formats;
        vk::PipelineDepthStencilStateCreateInfo depth;
        if (!pass["depth_attachment"].is_null()) {
            formats.setDepthAttachmentFormat(named<vk::Format>(pass["depth_attachment"]["format"]));
            depth = {{}, true, pass["depth_write"].get<bool>(), named<vk::CompareOp>(pass["depth_compare"])};
        }
        vk::Format color_format;
        vk::PipelineColorBlendStateCreateInfo blend;
        auto replace = vk::PipelineColorBlendAttachmentState().setColorWriteMask(~vk::ColorComponentFlags());
        if (!pass["color_attachment"].is_null()) {
            formats.setColorAttachmentFormats(color_format = named<vk::Format>(pass["color_attachment"]["format"]));
            blend.setAttachments(replace);
        }
        vk::GraphicsPipelineCreateInfo info({}, stages, &input, &assembly, nullptr, &viewport, &raster, &samples, &depth, &blend, nullptr, layout);
        return device.handle.createGraphicsPipeline({}, info.setPNext(&formats)).value;
    }

    vk::RenderingAttachmentInfo attach(const json& spec, vk::Rect2D& area) {
        auto& image = images.at(spec["image"]);
        area.extent = image.size;
        auto info = vk::RenderingAttachmentInfo(image.view, LAYOUT).setLoadOp(named<vk::AttachmentLoadOp>(spec["load"]));
        if (spec["clear"].is_array()) info.setClearValue(vk::ClearColorValue(spec["clear"].get<std::array<float, 4>>()));
        if (spec["clear"].is_number()) info.setClearValue(vk::ClearDepthStencilValue(spec["clear"].get<float>()));
        return info;
    }

    void record(json& pass) {
        auto commands = device.commands;
        auto rendering = vk::RenderingInfo().setLayerCount(1);
        vk::RenderingAttachmentInfo color, depth;
        if (!pass["color_attachment"].is_null()) rendering.setColorAttachments(color = attach(pass["color_attachment"], rendering.renderArea));
        if (!pass["depth_attachment"].is_null()) rendering.setPDepthAttachment(&(depth = attach(pass["depth_attachment"], rendering.renderArea)));
        device.barrier();
        commands.beginRendering(rendering);
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, pipeline(pass, rendering.renderArea));
        auto push = words_of(pass["push_constants"]);
        if (!push.empty()) commands.pushConstants<uint32_t>(layout, BOTH_STAGES, 0, push);
        for (auto& stream : pass["vertex_bindings"]) {
            commands.bindVertexBuffers(stream["binding"].get<uint32_t>(), buffers.at(stream["name"]), vk::DeviceSize(0));
        }
        commands.bindIndexBuffer(buffers.at("indices"), 0, named<vk::IndexType>(manifest["reference"]["index_type"]));
        for (auto& draw : pass["reference_draws"]) {
            commands.drawIndexed(draw["index_count"], draw["instance_count"], draw["first_index"], draw["vertex_offset"], draw["first_instance"]);
        }
        commands.endRendering();
    }
};

int main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "usage: play DIR OUT.png\n";
        return 2;
    }
    try {
        Player(arguments[1]).draw(arguments[2]);
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
