#pragma once

#include "output.h"
#include "vertices.h"

namespace cgscene {

/// One primitive at one place in the world.
struct Part {
    int node;
    std::size_t shape; ///< In `Baked::shapes`.
    const Affine* placement;
    double stepsPerMetre; ///< How fine text has to be to keep its shape.
};

/// All that a scene draws, for a format without transforms.
struct Baked {
    /// Throws `not-representable` if the scene draws nothing.
    Baked(const Evaluation& evaluation, std::string_view format);

    /// Throws `too-large` if the file could not be read again: instances can multiply a small scene without bound.
    void requireRoom(std::size_t bytesPerVertex, std::size_t bytesPerIndex) const;
    const Primitive& shapeOf(std::size_t part) const { return shapes[parts[part].shape]; }

    /// Each drawn primitive once, however many instances it has, without unused vertices.
    std::vector<Primitive> shapes;
    /// In the order of the nodes.
    std::vector<Part> parts;
    /// Whether it lies so far out that single precision would cost its shape.
    bool needsDoubles = false;
};

/// Gives a part's vertices and elements in the world.
class Placed {
public:
    Placed(const Baked& baked, std::size_t part);

    glm::dvec3 position(std::uint32_t vertex) const { return transformPoint(m_placement, shape.positions[vertex]); }
    /// Writes the position with all the digits that mean something, and no more.
    void printPosition(Output& out, std::uint32_t vertex) const;
    glm::vec3 normal(std::uint32_t vertex) const {
        return m_isTurned ? glm::vec3(unitOrZero(m_normalMatrix * glm::dvec3(shape.normals[vertex])))
                          : shape.normals[vertex];
    }
    /// A mirrored triangle is turned over, so that it still faces outward.
    std::uint32_t vertex(std::size_t element, int corner) const {
        return shape.indices[element * std::size_t(shape.topology) + (m_turnsOver && corner > 0 ? 3 - corner : corner)];
    }

    const Primitive& shape;

private:
    const Affine& m_placement;
    glm::dmat3 m_normalMatrix;
    bool m_isTurned;
    bool m_turnsOver;
    double m_stepsPerMetre;
};

/// The vertex's colour as formats without a colour space expect it: sRGB from 0 to 1. White if it has none.
glm::vec4 displayColor(const Primitive& primitive, std::uint32_t vertex);

} // namespace cgscene
