#include "source.h"

#include "formats/images.h"
#include "scene/parallel.h"
#include "widgets/display.h"

#include <algorithm>
#include <unordered_map>

namespace cgscene {
namespace {

using ImagesByContent = std::unordered_map<std::string_view, const Image*>;

void encodeBarePixels(std::vector<Image>& images, const Table<Image>& known) {
    std::vector<Image*> bare;
    for (Image& image : images) {
        if (image.pixels && image.missing())
            bare.push_back(&image);
    }
    ImagesByContent byPixels;
    for (const Image& image : bare.empty() ? Table<Image>() : known) {
        if (image.pixels)
            byPixels.emplace(viewOf(image.pixels->rgba), &image);
    }
    parallelFor(bare.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (Image* image : std::span(bare).subspan(begin, end - begin)) {
            const auto same = byPixels.find(viewOf(image->pixels->rgba));
            const bool isKnown = same != byPixels.end() && same->second->pixels->width == image->pixels->width;
            image->encoded = isKnown ? same->second->encoded : encodePng(*image->pixels);
            image->mimeType = imageType(image->encoded);
        }
    });
}

} // namespace

FileStamp FileStamp::of(const Path& path) {
    std::error_code error;
    const FileStamp stamp{std::filesystem::last_write_time(path, error), std::filesystem::file_size(path, error)};
    return error ? FileStamp() : stamp;
}

EvaluationPtr Source::read(const Table<Image>& known, const Progress& progress) {
    const Path path = toPath(file);
    // Taken first, so that a save in the middle of reading counts as a change.
    stamps = {{path, FileStamp::of(path)}};
    options.decodeImages = known.empty();
    Imported imported = importScene(path, options, progress);
    for (const Path& used : imported.files)
        stamps.emplace(used, FileStamp::of(used));
    format = imported.format;
    diagnostics = std::move(imported.diagnostics);
    if (!imported.evaluation || options.decodeImages)
        return imported.evaluation;
    Scene scene = std::exchange(imported.evaluation, nullptr)->scene();
    completeImages(scene, known, diagnostics);
    return evaluate(std::move(scene));
}

bool Source::noteChanges() {
    bool changed = false;
    for (auto& [path, stamp] : stamps) {
        const FileStamp now = FileStamp::of(path);
        changed |= std::exchange(stamp, now) != now;
    }
    outdated |= changed;
    return changed;
}

void Source::noteWritten(const std::vector<Path>& files) {
    std::error_code absent;
    std::map<Path, Path> byRealPath;
    for (const auto& [path, stamp] : stamps)
        byRealPath.emplace(canonical(path, absent), path);
    for (const Path& written : files) {
        if (const auto read = byRealPath.find(canonical(written, absent)); read != byRealPath.end()) {
            stamps[read->second] = FileStamp::of(written);
            outdated = true;
        }
    }
}

void completeImages(Scene& scene, const Table<Image>& known, Diagnostics& diagnostics) {
    encodeBarePixels(scene.images.edit(), known);
    ImagesByContent byFile;
    for (const Image& image : known)
        byFile.emplace(viewOf(image.encoded), &image);
    for (Image& image : scene.images.edit()) {
        if (const auto same = byFile.find(viewOf(image.encoded)); same != byFile.end())
            image.pixels = same->second->pixels;
    }
    decodeImages(scene, diagnostics);
}

int countMissing(const Table<Image>& images) {
    return int(std::ranges::count_if(images, &Image::missing));
}

Relinked relinked(const Scene& scene, Source source, const Path& folder, const Progress& progress) {
    // Outside glTF, what a map becomes depends on its picture and on the material's other maps, which only the reader
    // knows. No edit renumbers materials, so those of a second reading fit the edited scene.
    const bool readerDecides = !scene.source && !source.file.isEmpty();
    source.noteChanges();
    if (readerDecides && !source.outdated) {
        source.options.searchPaths.push_back(folder);
        const EvaluationPtr again = source.read(scene.images, progress);
        if (again && !source.noteChanges() && again->scene().materials.size() == scene.materials.size())
            return {again->scene().materials, again->scene().images, source.stamps};
    }
    progress.throwIfCancelled();
    return {scene.materials, relinkedTextures(scene, folder, source.diagnostics).images, {}, readerDecides};
}

} // namespace cgscene
