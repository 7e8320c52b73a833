#pragma once

#include "worker/common/archive.h"
#include "worker/common/looks.h"
#include "worker/common/xml.h"

namespace cgscene::threemf {

using worker::Element;

/// Without the prefix that an extension's names have.
std::string_view localName(std::string_view name);

/// The resources of one model part, by id.
using Resources = std::map<int, Element>;

/// Reads the meshes of objects. Assimp is not used for them: it gives each mesh a single material, and knows neither
/// vertex colours nor the parts that slicers keep in files of their own.
class Meshes {
public:
    Meshes(const worker::Archive& archive, Scene& scene, worker::Job& job)
        : m_archive(archive), m_scene(scene), m_job(job), m_looks(scene, job) {}

    /// -1 if the object has none.
    int meshFor(Element object, const Resources& resources);

private:
    /// A group of base materials, colours or texture coordinates.
    struct Group {
        std::vector<Element> bases;
        std::vector<glm::vec4> colors;
        std::vector<glm::vec2> uvs;
        Element texture;
    };
    class Builder;

    const Group& groupOf(Element element, const Resources& resources);
    int materialFor(Element baseOrTexture);

    const worker::Archive& m_archive;
    Scene& m_scene;
    worker::Job& m_job;
    worker::Looks m_looks;
    std::map<Element, int> m_meshes;
    std::map<Element, int> m_materials;
    std::map<Element, Group> m_groups;
};

} // namespace cgscene::threemf
