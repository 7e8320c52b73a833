#include "verify.h"

#include "formats/comparable.h"
#include "formats/gltf/source.h"

#include <algorithm>

namespace cgscene {
namespace {

[[noreturn]] void drift(const std::string& how, std::vector<int> nodes = {}) {
    fail(Code::VerifyFailed, tr("The file did not read back as the scene, so it was not kept. {}", how),
         std::move(nodes));
}

void verifyContent(const Evaluation& written, const Evaluation& read, const Format& format) {
    CompareOptions options = comparing(format.keeps);
    options.nodes = (format.keeps & Hierarchy) != 0;
    for (const Difference& difference : compare(written, read, options)) {
        // Some formats need a name for every node.
        if (difference.kind != Difference::Kind::Renamed || !written.scene().names[difference.before].empty())
            drift(difference.message, std::vector(difference.before >= 0, difference.before));
    }
}

} // namespace

void verifyExtent(const Evaluation& wanted, const Evaluation& got) {
    if (wanted.triangleCount() != got.triangleCount())
        drift(tr("It has {} instead of {}.", counted(got.triangleCount(), tr("triangle"), tr("triangles")),
                 wanted.triangleCount()));
    const Box a = wanted.tightSceneBox(), b = got.tightSceneBox();
    if (a == b)
        return;
    if (a.empty() || b.empty())
        drift(tr("Only one of them has anything to draw."));
    // Single precision may cost its due, but not a visible part of the scene.
    const double size = glm::length(a.size()), rounding = 1e-6 * glm::length(a.center());
    const double distance = std::max(glm::distance(a.min, b.min), glm::distance(a.max, b.max));
    constexpr double negligible = 1e-15;
    if (distance > negligible + 1e-4 * size + (size > 0 ? std::min(rounding, 1e-3 * size) : rounding))
        drift(tr("Its bounds are off by {}.", lengthText(distance)) +
              (distance <= rounding ? tr(" The format's numbers are too coarse this far from the origin.") : ""));
}

void verify(const Evaluation& written, const Path& file, const Format& format, const Progress& progress) {
    const auto* source = dynamic_cast<const gltf::Source*>(written.scene().source.get());
    const Imported read = importScene(
        file, {.scene = source && source->shownScene >= 0 ? std::optional(source->shownScene) : std::nullopt},
        progress);
    progress.throwIfCancelled();
    for (const Diagnostic& diagnostic : read.diagnostics) {
        if (diagnostic.severity == Severity::Error || diagnostic.code == Code::MissingTexture ||
            diagnostic.code == Code::MissingFile)
            drift(diagnostic.message);
    }
    verifyExtent(written, *read.evaluation);
    verifyContent(written, *read.evaluation, format);
}

} // namespace cgscene
