#pragma once

#include "accessors.h"

/// The parts of the glTF reader. Each fills one or two of the scene's tables, in the file's order.
namespace cgscene::gltf {

void readMeshes(const Json& root, const Accessors& accessors, ReadContext& context, Scene& scene);
/// Images too.
void readMaterials(const Json& root, const Buffers& buffers, Scene& scene);
void readLensesAndLights(const Json& root, Scene& scene);

/// Checks the whole graph of the file, and reads the nodes of the scene that is shown. Fills in what `source` says of
/// scenes and nodes, and returns the scene's index of each of the file's nodes, or -1.
std::vector<int> readNodes(const Json& root, const Accessors& accessors, ReadContext& context, Source& source);
void readSkins(const Json& root, const Accessors& accessors, std::span<const int> sceneNodes, Scene& scene);
void readAnimations(const Json& root, const Accessors& accessors, std::span<const int> sceneNodes, Scene& scene);

/// The position of a name in one of the lists of schema.h, as the scene's enum.
template <class Enum, class Names>
Enum named(const Names& names, const Json& json, std::string_view byDefault = {}) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == json.text(byDefault))
            return Enum(i);
    }
    fail(Code::Malformed, tr("\"{}\" is not a known {}.", json.text(), json ? json.key() : "type"));
}

} // namespace cgscene::gltf
