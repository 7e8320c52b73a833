#pragma once

#include "files.h"
#include "scene/diagnostic.h"
#include "scene/material.h"

#include <map>
#include <optional>

namespace cgscene {

/// Finds the files that a model refers to, and keeps it from reading any others: else a stranger's model could pull a
/// private file into an export. References may be spelled as on any system, in any letter case.
class Resources {
public:
    Resources(const Path& model, const std::vector<Path>& searchPaths, Diagnostics& diagnostics);

    /// A buffer, material library or inlined scene: only in the model's folder, a search path, or below them.
    /// Throws `missing-file` or `outside-root`.
    Path locate(std::string_view reference);

    /// A texture, which may also lie anywhere under the parent of the model's folder, and is looked up by its base
    /// name if its path is stale. One that is not found comes back `missing()`, with a warning.
    Image loadImage(std::string_view reference);

    /// Counts files that were read by other means among `files()`.
    void addFiles(const std::vector<Path>& files) { m_files.insert(m_files.end(), files.begin(), files.end()); }

    /// Every file that was found.
    const std::vector<Path>& files() const { return m_files; }
    /// Every reference that was not.
    const std::vector<std::string>& unresolved() const { return m_unresolved; }

private:
    /// Files by their name in lower case.
    using Listing = std::multimap<std::string, Path>;

    Path follow(const Path& folder, const Path& relative);
    std::vector<Path> spelledPlaces(const std::vector<Path>& spellings);
    std::vector<Path> namesakes(const Path& root, const std::vector<Path>& spellings);
    bool mayRead(const Path& file, bool isImage) const;
    bool fillImage(Image& image, const Path& file);

    std::vector<Path> m_roots; ///< The model's folder, then the search paths.
    Diagnostics& m_diagnostics;
    std::vector<Path> m_files;
    std::vector<std::string> m_unresolved;
    std::map<Path, Listing> m_folders;  ///< What lies directly in each.
    std::map<Path, Listing> m_listings; ///< The files anywhere under each.
    std::map<Path, Image> m_imagesByFile;
    std::map<std::string, Image, std::less<>> m_imagesByReference;
};

} // namespace cgscene
