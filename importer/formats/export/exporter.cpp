#include "adapt.h"
#include "formats/importer.h"
#include "formats/writecontext.h"
#include "losses.h"
#include "source.h"
#include "staging.h"
#include "verify.h"

#include <algorithm>
#include <future>

namespace cgscene {
namespace {

namespace fs = std::filesystem;

const Format& writableFormat(const Path& target) {
    const Format* format = formatOf(target);
    if (format && format->write)
        return *format;
    std::vector<std::string> extensions;
    for (const Format& other : formats()) {
        if (other.write)
            extensions.push_back("." + other.extensions.front());
    }
    fail(Code::UnsupportedFormat, tr("{} is not in a format that can be written. Those are {}.",
                                     target.filename().string(), listed(extensions, extensions.size())));
}

/// Other formats than glTF and CGSCENE1 hold more than is imported, such as polygons, so rewriting them always loses.
void protectSources(const Scene& scene, const Path& target, const Format& format, const ExportOptions& options,
                    const Exported& result) {

    const bool ownFile = !options.sources.empty() && isAmong(target, {options.sources.data(), 1});
    if (isAmong(target, options.sources) && !(ownFile && keepsSource(format, scene) && result.losses.empty()))
        fail(Code::WriteFailed,
             tr("The scene was read from {}, and an export cannot keep all that is in it. Choose another name.",
                target.string()));
}

/// Whether another file of the target's kind beside it names the side file.
bool isShared(const Path& sideFile, const Path& target) {
    return std::ranges::any_of(fs::directory_iterator(target.parent_path()), [&](const Path& other) {
        return other != target && extensionOf(other) == extensionOf(target) && fs::is_regular_file(other) &&
               viewOf(readFile(other)).find(sideFile.filename().string()) != std::string_view::npos;
    });
}

/// The buffers and material libraries that belong to the present target alone, and are useless once it is replaced.
std::vector<Path> ownSideFiles(const Path& target, const ExportOptions& options, const Progress& progress) {
    if (!fs::exists(target))
        return {};
    std::vector<Path> files = importScene(target, {}, {{}, progress.cancelled}).files;
    std::erase_if(files, [&](const Path& file) {
        const std::string extension = extensionOf(file), stem = target.stem().string(), name = file.stem().string();
        return (extension != "bin" && extension != "mtl") || file.parent_path() != target.parent_path() ||
               (name != stem && !name.starts_with(stem + "-")) ||
               (isAmong(file, options.sources) && !isAmong(target, options.sources)) || isShared(file, target);
    });
    return files;
}

void writeInto(Staging& staging, const Evaluation& evaluation, const Path& target, const Format& format,
               const Progress& progress) {
    const auto write = [&](std::string_view bytes) {
        constexpr std::size_t piece = 8 << 20;
        for (; bytes.size() > piece; bytes.remove_prefix(piece)) {
            progress.throwIfCancelled();
            staging.write(bytes.substr(0, piece));
        }
        staging.write(bytes);
    };
    format.write({evaluation, target.stem().string(), write, std::bind_front(&Staging::addSideFile, &staging), progress,
                  std::bind_front(&Staging::replaceSideFile, &staging), target.string()});
    staging.finishWriting();
}

/// The previous file's side files stay whole until it is replaced, so new ones may have to take other names. Returns
/// whether that was so, and their wished names are free now.
bool writeVerified(const Evaluation& evaluation, const Path& target, const Format& format, const ExportOptions& options,
                   bool retireOld, const Progress& progress, Exported& result) {
    Staging staging(target);
    writeInto(staging, evaluation, target, format, progress.part(0, 0.5));
    std::future<void> flushed = std::async(std::launch::async, [&] { staging.flush(); });
    verify(evaluation, staging.mainFile(), format, progress.part(0.5, 0.95));
    const std::vector<Path> old =
        retireOld || !staging.obstacles().empty() ? ownSideFiles(target, options, progress) : std::vector<Path>();
    flushed.get();
    progress.throwIfCancelled();
    result.files = staging.commit();
    result.verified = true;

    bool freed = false;
    for (const Path& file : old) {
        std::error_code ignored;
        if (!isAmong(file, result.files) && fs::remove(file, ignored))
            freed |= std::ranges::count(staging.obstacles(), file) > 0;
    }
    return freed;
}

void writeUntilNamesHold(const Evaluation& evaluation, const Path& target, const Format& format,
                         const ExportOptions& options, const Progress& progress, Exported& result) {
    for (int triesLeft = 64;; --triesLeft) {
        try {
            if (writeVerified(evaluation, target, format, options, false, progress, result))
                writeVerified(evaluation, target, format, options, true, {{}, progress.cancelled}, result);
            return;
        } catch (const Staging::NameTaken&) {
            if (triesLeft == 0)
                throw;
        }
    }
}

} // namespace

Exported exportScene(const EvaluationPtr& evaluation, const Path& givenTarget, const ExportOptions& options,
                     const Progress& progress) {
    Exported result;
    try {
        progress.reach(0);
        const Format& format = writableFormat(givenTarget);
        const Path target = fs::weakly_canonical(fs::absolute(givenTarget));
        result.losses = lossesOf(*evaluation, format.keeps);
        const EvaluationPtr fitted = adapted(evaluation, format, options, result);
        protectSources(evaluation->scene(), target, format, options, result);
        const auto losesShape = [](const Loss& loss) {
            return loss.what == "points" || loss.what == "lines" || loss.what == "shear";
        };
        if (fitted != evaluation && std::ranges::none_of(result.losses, losesShape))
            verifyExtent(*evaluation, *fitted);
        if (!options.dryRun)
            writeUntilNamesHold(*fitted, target, format, options, progress, result);
    } catch (...) {
        // A second pass only tidies the names of side files: the first has already succeeded.
        if (!result.verified)
            reportCurrentException(result.diagnostics, Code::WriteFailed);
    }
    return result;
}

} // namespace cgscene
