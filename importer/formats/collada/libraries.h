#pragma once

#include "formats/flat/output.h"

/// The parts of a COLLADA document. Ids are made from indices, such as "mesh3", so that names can be anything.
namespace cgscene::collada {

/// Writes `id="KIND123" name="..."`, without the name if it is empty.
struct Identity {
    std::string_view kind;
    int index;
    std::string_view name;
};
Output& operator<<(Output& out, const Identity& identity);

/// Writes `<TAG>value</TAG>`.
template <class T>
void element(Output& out, std::string_view tag, const T& value) {
    out << '<' << tag << '>' << value << "</" << tag << '>';
}

/// These meshes of the scene.
void writeGeometries(const WriteContext& context, std::span<const int> meshes, const Progress& progress);

/// These materials of the scene, with their effects and images.
void addMaterials(Output& out, const WriteContext& context, std::span<const int> materials);

/// The `instance_material` element that gives a mesh's faces their material.
void addMaterialBinding(Output& out, const Scene& scene, int material);

} // namespace cgscene::collada
