#include "folders.h"

#include "scene/diagnostic.h"

namespace cgscene::batch {

namespace fs = std::filesystem;

Path existingFolder(const Path& folder) {
    std::error_code error;
    Path real = fs::canonical(folder, error);
    if (error || !fs::is_directory(real, error))
        fail(Code::MissingFile, tr("{} is not a folder.", validUtf8(folder.string())));
    return real;
}

Path createdFolder(const Path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        fail(Code::WriteFailed, tr("Cannot create the folder {}: {}.", validUtf8(folder.string()), error.message()));
    return existingFolder(folder);
}

} // namespace cgscene::batch
