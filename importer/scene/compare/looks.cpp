#include "looks.h"

#include <algorithm>

namespace cgscene::comparison {
namespace {

bool close(float a, float b) {
    return std::abs(a - b) <= 0.005F;
}

std::string fileStem(const Image& image) {
    const std::string& path = image.path.empty() ? image.name : image.path;
    const std::string name = path.substr(path.find_last_of("/\\") + 1);
    return lowerCase(name.substr(0, name.rfind('.')));
}

/// Exactly, or within what JPEG costs if only one of them went through it.
bool samePixels(const Pixels& a, const Pixels& b, bool lossy) {
    if (a.width != b.width || a.height != b.height)
        return false;
    if (!lossy)
        return viewOf(a.rgba) == viewOf(b.rgba);
    std::int64_t error = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) {
        const glm::ivec4 step = glm::abs(glm::ivec4(a.rgba[i]) - glm::ivec4(b.rgba[i]));
        error += step.r + step.g + step.b + step.a;
    }
    return error <= 8 * std::ssize(a.rgba);
}

std::string slotName(Material::Slot slot) {
    const std::array names{tr("colour map"), tr("metal and roughness map"), tr("normal map"), tr("occlusion map"),
                           tr("emission map")};
    return names[slot];
}

void addFinishChanges(const Material& a, const Material& b, std::vector<std::string>& changes) {
    if (!close(a.metallic, b.metallic))
        changes.push_back(tr("metalness"));
    if (!close(a.roughness, b.roughness))
        changes.push_back(tr("roughness"));
    if (!close(a.transmission, b.transmission))
        changes.push_back(tr("transmission"));
    if (a.alphaMode != b.alphaMode || (a.alphaMode == AlphaMode::Mask && !close(a.alphaCutoff, b.alphaCutoff)))
        changes.push_back(tr("alpha mode"));
    if (a.doubleSided != b.doubleSided)
        changes.push_back(tr("sidedness"));
    if (a.unlit != b.unlit)
        changes.push_back(tr("lighting"));
}

bool sameSettings(const Texture& a, const Texture& b) {
    return a.wrapU == b.wrapU && a.wrapV == b.wrapV && a.nearest == b.nearest && a.uvSet == b.uvSet &&
           close(a.strength, b.strength) && close(a.rotation, b.rotation) &&
           glm::distance(a.offset, b.offset) + glm::distance(a.scale, b.scale) < 1e-3F;
}

float opacity(const Material& material) {
    return material.alphaMode == AlphaMode::Opaque ? 1 : material.baseColor.a;
}

} // namespace

bool sameColor(const glm::vec4& a, const glm::vec4& b) {
    const glm::vec4 allowed = 0.002F + 0.008F * glm::max(a, b);
    // Asked this way round so that a value that is not a number equals itself.
    return !glm::any(glm::greaterThan(glm::abs(a - b), allowed));
}

Looks::Looks(const Scene& before, const Scene& after, const CompareOptions& options)
    : m_before(before), m_after(after), m_options(options),
      m_finish(options.finish.value_or(before.source && after.source)) {
    if (m_finish)
        m_slots.insert(m_slots.end(), {Material::MetallicRoughness, Material::Occlusion});
}

const Texture& Looks::mainTexture(const Material& material) const {
    static const Texture none;
    const auto used = std::ranges::find_if(m_slots, [&](Material::Slot slot) { return bool(material.textures[slot]); });
    return used == m_slots.end() ? none : material.textures[*used];
}

std::vector<std::string> Looks::changes(int materialBefore, int materialAfter) const {
    std::vector<std::string> found;
    if (!comparesMaterials())
        return found;
    const Material &a = before(materialBefore), &b = after(materialAfter);
    // In some formats a map is tinted by the colour, and in others it replaces it.
    const auto colorCounts = [&](Material::Slot slot) { return m_finish || !a.textures[slot] || !b.textures[slot]; };
    if (colorCounts(Material::BaseColor) && !sameColor({glm::vec3(a.baseColor), 1}, {glm::vec3(b.baseColor), 1}))
        found.push_back(tr("colour"));
    if (!close(opacity(a), opacity(b)))
        found.push_back(tr("opacity"));
    if (colorCounts(Material::Emissive) && !sameColor({a.emissive, 1}, {b.emissive, 1}))
        found.push_back(tr("emission"));
    for (const Material::Slot slot : m_slots) {
        const Texture &was = a.textures[slot], &now = b.textures[slot];
        if (was && now ? !sameImage(was.image, now.image) : was || now)
            found.push_back(slotName(slot));
        else if (was && m_finish && !sameSettings(was, now))
            found.push_back(tr("setting of the {}", slotName(slot)));
    }
    // Where there is no material, there is no finish to keep.
    if (m_finish && materialBefore >= 0 && materialAfter >= 0)
        addFinishChanges(a, b, found);
    return found;
}

std::string Looks::describe(int materialBefore, int materialAfter) const {
    const std::string what = listed(changes(materialBefore, materialAfter));
    const auto named = [](const Material& material, int index) {
        return index < 0               ? tr("no material")
               : material.name.empty() ? tr("material {}", index)
                                       : tr("the material \"{}\"", material.name);
    };
    const std::string was = named(before(materialBefore), materialBefore);
    const std::string now = named(after(materialAfter), materialAfter);
    return was == now ? tr("has another {} in {}", what, now) : tr("has {} instead of {}: another {}", now, was, what);
}

bool Looks::sameImage(int imageBefore, int imageAfter) const {
    const std::scoped_lock lock(m_mutex);
    const auto [known, isNew] = m_images.try_emplace({imageBefore, imageAfter});
    if (!isNew)
        return known->second;
    const Image &a = m_before.images[imageBefore], &b = m_after.images[imageAfter];
    if (a.missing() || b.missing())
        return known->second = fileStem(a) == fileStem(b);
    if (viewOf(a.encoded) == viewOf(b.encoded))
        return known->second = true;
    const auto pixels = [&](const Image& image) {
        return image.pixels || !m_options.decode ? image.pixels : m_options.decode(image);
    };
    const auto pixelsA = pixels(a), pixelsB = pixels(b);
    const bool lossy = (a.mimeType == "image/jpeg") != (b.mimeType == "image/jpeg");
    return known->second = pixelsA && pixelsB && samePixels(*pixelsA, *pixelsB, lossy);
}

} // namespace cgscene::comparison
