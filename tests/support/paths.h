#pragma once

#include "formats/files.h"

#include <QTemporaryDir>

namespace cgscene::test {

/// A file of the project, such as "tests/cases/hierarchy/two-roots.gltf".
Path sourcePath(std::string_view relative);
/// A file of Debian's assimp-testmodels, such as "FBX/spider.fbx".
Path testModel(std::string_view relative);
/// A program of this build, such as "cgscene".
Path builtProgram(std::string_view name);

/// A folder that is removed with its content when the test ends.
class Scratch {
public:
    Path path(std::string_view relative = {}) const;
    /// Creates the folders on the way.
    Path write(std::string_view relative, std::string_view content) const;

private:
    QTemporaryDir m_folder;
};

} // namespace cgscene::test
