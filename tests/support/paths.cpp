#include "paths.h"

#include <QCoreApplication>

#include <fstream>

namespace cgscene::test {

Path sourcePath(std::string_view relative) {
    return Path(CGSCENE_SOURCE_DIR) / relative;
}

Path testModel(std::string_view relative) {
    return Path("/usr/share/assimp/models") / relative;
}

Path builtProgram(std::string_view name) {
    return Path(QCoreApplication::applicationDirPath().toStdString()) / name;
}

Path Scratch::path(std::string_view relative) const {
    // One level down, since a texture may be looked for under the parent of a model's folder.
    const Path folder = Path(m_folder.path().toStdString()) / "work";
    std::filesystem::create_directories(folder);
    return relative.empty() ? folder : folder / relative;
}

Path Scratch::write(std::string_view relative, std::string_view content) const {
    Path file = path(relative);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

} // namespace cgscene::test
