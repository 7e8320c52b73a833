#pragma once

#include "job.h"

/// Assimp clones, renames or drops parts of a hierarchy before anyone can look. So for the formats that artists send
/// most, the nodes come from the file's own graph, and the meshes from the records that were read to find it.
namespace cgscene::worker {

/// The scene in metres with +Y up, fit to become a valid glTF. Throws a Failure.
Scene readScene(Job& job);

Scene readFbx(Job& job);
Scene readCollada(Job& job);
Scene readX3d(Job& job);
Scene read3mf(Job& job);
Scene read3ds(Job& job);
/// Any other format: all of it through Assimp.
Scene readOther(Job& job);

} // namespace cgscene::worker
