#include "looks.h"

#include "scene/usable.h"

#include <algorithm>

namespace cgscene::worker {

int Looks::addImage(const Image& image) {
    const auto [entry, isNew] = m_images.try_emplace({image.path, image.encoded.data()}, m_scene.images.size());
    if (isNew)
        append(m_scene.images, image);
    return entry->second;
}

void Looks::addLooseMap(LooseMap::Kind kind, Image image, const Texture& placement) {
    m_job.looseMaps.push_back(
        {m_scene.materials.size(), kind, std::move(image), placement.uvSet, placement.offset, placement.scale});
}

int Looks::addMaterial(Material material) {
    material = usable(std::move(material));
    if (material.baseColor.a < 1 && material.alphaMode == AlphaMode::Opaque)
        material.alphaMode = AlphaMode::Blend;
    return append(m_scene.materials, std::move(material));
}

Image imageAt(std::string_view path) {
    return {.path = validUtf8(path)};
}

void placeFromBottomLeft(Texture& texture, glm::dvec2 offset, glm::dvec2 scale, double radians) {
    if (!std::isfinite(float(offset.x + offset.y + scale.x + scale.y + radians)) || scale == glm::dvec2(0))
        return;
    // Our origin is their (0, 1).
    texture.offset = {offset.x - std::sin(radians) * scale.y, 1 - offset.y - std::cos(radians) * scale.y};
    texture.scale = scale;
    texture.rotation = radians;
}

float roughnessFromShininess(double shininess) {
    return std::max(0.0, 1 - std::sqrt(std::max(shininess, 0.0)) / 10);
}

bool followsBlender(std::string_view program) {
    return lowerCase(program).find("blender") != std::string::npos || isOurs(program);
}

bool isOurs(std::string_view program) {
    return program.find("cgscene") != std::string_view::npos;
}

glm::vec4 linearFromSrgb(const glm::vec4& color) {
    return {srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b), color.a};
}

} // namespace cgscene::worker
