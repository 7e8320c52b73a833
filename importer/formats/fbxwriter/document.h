#pragma once

#include "records.h"

#include <map>

namespace cgscene::fbxwriter {

/// The kinds of thing that get an id.
enum class Kind {
    Document,
    Model,
    Attribute,
    Geometry,
    Material,
    Texture,
    Video,
    Skin,
    Cluster,
    Pose,
    BlendShape,
    ShapeChannel,
    Shape,
    Stack,
    Layer,
    CurveNode,
    Curve
};

/// Ids follow from what they stand for, so that parts of the file can refer to each other without waiting.
using Id = std::int64_t;
inline Id idOf(Kind kind, std::int64_t index, std::int64_t part = 0) {
    return (Id(kind) + 1) << 56 | part << 26 | index;
}
constexpr Id rootId = 0;

/// Some of a file's objects, with the connections that they bring.
struct Section : Records {
    /// `body` adds what the object's record holds.
    template <class Body>
    void object(std::string_view record, Id id, std::string_view name, std::string_view type, std::string_view subtype,
                const Body& body) {
        ++counts[record];
        nest(record, {id, fullName(name, type), subtype}, body);
    }
    template <class Body>
    void properties(const Body& body) {
        nest("Properties70", {}, body);
    }
    /// Adds custom properties, given as JSON text, to the properties being written.
    void userProperties(std::string_view json);

    void connect(Id child, Id parent) { connections.leaf("C", {"OO", child, parent}); }
    void connect(Id child, Id parent, std::string_view propertyName) {
        connections.leaf("C", {"OP", child, parent, propertyName});
    }

    static std::string fullName(std::string_view name, std::string_view type);

    Records connections;
    std::map<std::string_view, int> counts; ///< Of objects, by record name.
};

/// FBX counts time in these per second.
constexpr double ticksPerSecond = 46'186'158'000;

struct Take {
    std::string name;
    std::int64_t ticks;
};

/// Writes the file around the sections.
void writeDocument(const WriteContext& context, std::span<Section> sections, std::span<const Take> takes);

} // namespace cgscene::fbxwriter
