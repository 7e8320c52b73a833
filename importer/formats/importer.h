#pragma once

#include "files.h"
#include "scene/evaluation.h"
#include "scene/progress.h"

#include <optional>

namespace cgscene {

struct Format;

struct ImportOptions {
    std::vector<Path> searchPaths;
    Path meshTable;            ///< The meshes of a CGSCENE1 file.
    std::optional<int> scene;  ///< Which scene of a glTF file, if not its default one.
    bool decodeImages = false; ///< Needed to draw textures.
};

struct Imported {
    EvaluationPtr evaluation; ///< In the rest pose. Null if the file was rejected.
    Diagnostics diagnostics;
    const Format* format = nullptr;
    std::vector<Path> files;             ///< The model, then every file that it drew on.
    std::vector<std::string> unresolved; ///< References that led to no file.
};

/// Reads, validates and evaluates a file of any format. Never throws.
Imported importScene(const Path& path, const ImportOptions& options = {}, const Progress& progress = {});

/// Looks for the scene's missing textures in a folder and below, and decodes the ones that it finds.
Scene relinkedTextures(Scene scene, const Path& folder, Diagnostics& diagnostics);

} // namespace cgscene
