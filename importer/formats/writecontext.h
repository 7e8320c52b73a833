#pragma once

#include "scene/evaluation.h"
#include "scene/progress.h"

namespace cgscene {

/// Takes the next bytes of a file. Small pieces are buffered.
using Sink = std::function<void(std::string_view)>;

/// What a writer is given. The scene has already been adapted to the features in the format's row, so the writer may
/// ignore whatever the row does not claim. It throws a Failure if it cannot go on.
struct WriteContext {
    const Evaluation& evaluation;
    std::string stem; ///< The target's file name without its extension.
    Sink write;
    /// Adds a file beside the target and returns the name to refer to it by, which is the wished one unless another
    /// file has it.
    std::function<std::string(std::string_view wishedName, Bytes content)> addSideFile;
    Progress progress;
    /// For a side file that readers find by its name alone. Replaces that file, or removes it if there is no content.
    std::function<void(const std::string& name, Bytes content)> replaceSideFile;
    std::string target; ///< The path that the file will have.

    /// Adds one of the scene's images as a side file, named after it.
    std::string addImage(int image) const;
};

} // namespace cgscene
