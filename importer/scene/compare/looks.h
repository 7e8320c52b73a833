#pragma once

#include "scene/compare.h"

#include <mutex>

namespace cgscene::comparison {

/// Says whether materials of two scenes look alike. Names do not count. Any thread may ask.
class Looks {
public:
    Looks(const Scene& before, const Scene& after, const CompareOptions& options);

    bool comparesMaterials() const { return m_options.materials; }
    bool comparesNormals() const { return m_options.normals; }
    bool comparesFinish() const { return m_finish; }
    const Material& before(int material) const { return material < 0 ? m_plain : m_before.materials[material]; }
    const Material& after(int material) const { return material < 0 ? m_plain : m_after.materials[material]; }
    /// The texture whose coordinates stand for the material's. Its image may be -1.
    const Texture& mainTexture(const Material& material) const;

    bool same(int materialBefore, int materialAfter) const { return changes(materialBefore, materialAfter).empty(); }
    /// A sentence without its subject: `has the material "Steel" instead of "Wood": another colour`.
    std::string describe(int materialBefore, int materialAfter) const;

private:
    std::vector<std::string> changes(int materialBefore, int materialAfter) const;
    bool sameImage(int imageBefore, int imageAfter) const;

    const Scene& m_before;
    const Scene& m_after;
    const CompareOptions& m_options;
    bool m_finish;
    std::vector<Material::Slot> m_slots{Material::BaseColor, Material::Normal, Material::Emissive};
    Material m_plain;
    mutable std::mutex m_mutex;
    mutable std::map<std::pair<int, int>, bool> m_images;
};

/// Within a step of 8-bit sRGB, which is all that some formats keep.
bool sameColor(const glm::vec4& a, const glm::vec4& b);

} // namespace cgscene::comparison
