#pragma once

#include "transforms.h"
#include "worker/job.h"

namespace cgscene::fbx {

/// The blend shape channels of each node that has any, in the order of its mesh's morph targets.
using MorphChannels = std::map<int, std::vector<const Object*>>;

/// Adds a clip for each take, starting at 0, to a scene that has the document's nodes and meshes.
void readTakes(Scene& scene, const Document& document, std::span<const Rig> rigs, const MorphChannels& morphs,
               worker::Job& job);

} // namespace cgscene::fbx
