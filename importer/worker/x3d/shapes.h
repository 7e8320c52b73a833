#pragma once

#include "document.h"
#include "worker/common/looks.h"

namespace cgscene::x3d {

/// Turns Shape elements into meshes. All are announced first, so that their geometry is decoded together.
class Shapes {
public:
    Shapes(Scene& scene, worker::Job& job) : m_scene(scene), m_job(job), m_looks(scene, job) {}

    /// Throws `missing-mesh` if it USEs a geometry that is not in the file.
    void announce(const Document& document, Element shape);
    void decode();
    /// One mesh of all these; -1 if they have nothing to draw.
    int meshFor(const Document& document, const std::vector<Element>& shapes);

private:
    struct Geometry {
        const Document* document;
        Element element;
        bool textured = false;
        std::vector<Primitive> primitives;
    };

    void decodeWithAssimp(const std::vector<Geometry*>& others) const;
    void finish(Geometry& geometry, Primitive primitive) const;
    int materialFor(const Document& document, Element appearance, bool doubleSided, bool hasColors);
    Texture textureOf(const Document& document, Element appearance, Element source);

    Scene& m_scene;
    worker::Job& m_job;
    worker::Looks m_looks;
    std::vector<Geometry> m_geometries;
    std::map<Element, int> m_geometryIndices;
    std::map<std::tuple<Element, Element, Element, bool, bool>, int> m_materials;
    std::map<std::vector<int>, int> m_meshes;
};

} // namespace cgscene::x3d
