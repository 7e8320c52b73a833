#pragma once

#include "formats/importer.h"

#include <QString>

namespace cgscene {

/// Tells one version of a file from another. All that is missing has the default stamp.
struct FileStamp {
    std::filesystem::file_time_type written{};
    std::uintmax_t size = 0;

    static FileStamp of(const Path& path);
    bool operator==(const FileStamp&) const = default;
};

/// One attempt to get a scene.
struct Source {
    QString file; ///< Absolute; empty for a scene that the host handed in.
    ImportOptions options;
    const Format* format = nullptr;
    Diagnostics diagnostics;
    std::map<Path, FileStamp> stamps; ///< Of every file that was read, as it was last seen.
    bool outdated = false;            ///< One of them is no longer what was read.
    int missingTextures = 0;

    /// Reads the file, ready to draw; null if it is rejected. Pictures among `known` are not decoded again.
    EvaluationPtr read(const Table<Image>& known, const Progress& progress);
    /// Whether any file has changed since it was last seen.
    bool noteChanges();
    /// Takes these files as seen, since we wrote them ourselves.
    void noteWritten(const std::vector<Path>& files);
};

/// Gives each image both its file and its pixels where it has one of them, from `known` if the same is there.
void completeImages(Scene& scene, const Table<Image>& known, Diagnostics& diagnostics);

int countMissing(const Table<Image>& images);

/// A scene's materials and images after a search for its missing textures.
struct Relinked {
    Table<Material> materials;
    Table<Image> images;
    std::map<Path, FileStamp> stamps;
    bool needsReload = false; ///< For the maps that have to be packed into other images.
};

/// Searches a folder and below. The scene may have been edited since it came from `source`.
Relinked relinked(const Scene& scene, Source source, const Path& folder, const Progress& progress);

} // namespace cgscene
