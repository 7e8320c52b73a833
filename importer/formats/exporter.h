#pragma once

#include "files.h"
#include "scene/evaluation.h"
#include "scene/progress.h"

namespace cgscene {

struct ExportOptions {
    bool dropMissingTextures = false;
    bool bake = false;   ///< Folds transforms that CGSCENE1 cannot hold into copies of the meshes.
    bool dryRun = false; ///< Finds the losses and refusals, and writes nothing.
    /// `Imported::files` of the scene, which a lossy export must not replace.
    std::vector<Path> sources;
};

/// Something in the scene that the format cannot hold.
struct Loss {
    std::string what; ///< A fixed word for scripts, such as "animation".
    std::int64_t count = 0;
    std::string message;
};

struct Exported {
    Diagnostics diagnostics;
    std::vector<Loss> losses;
    bool verified = false;
    std::vector<Path> files; ///< The target, then its side files.
};

/// "Drops 2 lights, 1 camera and 3 clips."; empty without losses.
std::string lossSummary(const std::vector<Loss>& losses);

/// Writes beside the target in the format of its extension, reads that back, compares, flushes, and only then renames.
/// On any failure, what was there before is untouched. Never throws.
Exported exportScene(const EvaluationPtr& evaluation, const Path& target, const ExportOptions& options = {},
                     const Progress& progress = {});

} // namespace cgscene
