#include "resources.h"

#include "images.h"

#include <QByteArray>

#include <algorithm>
#include <deque>

namespace cgscene {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such file.
Path realPath(const Path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

std::string foldedName(const Path& path) {
    return caseFolded(path.filename());
}

/// What a reference may mean, the most literal first.
std::vector<Path> spellingsOf(std::string_view reference) {
    QByteArray text = QByteArray(reference.data(), qsizetype(reference.size())).trimmed().replace('\\', '/');
    if (text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\''))
        text = text.sliced(1, text.size() - 2);
    if (text.startsWith("file://"))
        text = text.sliced(7);
    std::vector<Path> spellings{text.constData()};
    if (text.contains('%'))
        spellings.emplace_back(QByteArray::fromPercentEncoding(text).constData());
    return spellings;
}

std::vector<fs::directory_entry> entriesOf(const Path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error))
        entries.push_back(*entry);
    std::sort(entries.begin(), entries.end());
    return entries;
}

/// How many folder names two paths share at their ends.
int sharedTail(Path a, Path b) {
    int count = 0;
    for (; a.has_filename() && foldedName(a) == foldedName(b); a = a.parent_path(), b = b.parent_path())
        ++count;
    return count;
}

} // namespace

Resources::Resources(const Path& model, const std::vector<Path>& searchPaths, Diagnostics& diagnostics)
    : m_roots{realPath(model.has_parent_path() ? model.parent_path() : ".")}, m_diagnostics(diagnostics) {
    for (const Path& folder : searchPaths)
        m_roots.push_back(realPath(folder));
    std::erase(m_roots, Path());
}

bool Resources::mayRead(const Path& file, bool isImage) const {
    return std::ranges::any_of(m_roots, [&](const Path& root) { return isUnder(file, root); }) ||
           (isImage && !m_roots.empty() && isUnder(file, m_roots.front().parent_path()));
}

/// The real path of a regular file, matching each step in any letter case; empty if there is none.
Path Resources::follow(const Path& folder, const Path& relative) {
    std::error_code ignored;
    Path place = folder;
    for (const Path& step : relative) {
        if (fs::exists(place / step, ignored)) {
            place /= step;
            continue;
        }
        const auto [listing, isNew] = m_folders.try_emplace(place);
        for (const fs::directory_entry& entry : isNew ? entriesOf(place) : std::vector<fs::directory_entry>())
            listing->second.emplace(foldedName(entry), entry);
        const auto [match, end] = listing->second.equal_range(foldedName(step));
        if (match == end)
            return {};
        place = match->second;
    }
    return fs::is_regular_file(place, ignored) ? realPath(place) : Path();
}

std::vector<Path> Resources::spelledPlaces(const std::vector<Path>& spellings) {
    std::vector<Path> places;
    for (const Path& root : m_roots) {
        for (const Path& spelling : spellings)
            places.push_back(follow(root, spelling));
    }
    std::erase(places, Path());
    return places;
}

std::vector<Path> Resources::namesakes(const Path& root, const std::vector<Path>& spellings) {
    const auto [found, isNew] = m_listings.try_emplace(root);
    Listing& listing = found->second;
    // Nearest first, and bounded: the root may be a home folder or a whole disk.
    constexpr std::size_t mostEntries = 50'000;
    std::size_t seen = 0;
    std::error_code ignored;
    for (std::deque<Path> folders(isNew, root); !folders.empty() && seen < mostEntries; folders.pop_front()) {
        for (const fs::directory_entry& entry : entriesOf(folders.front())) {
            ++seen;
            if (entry.is_regular_file(ignored))
                listing.emplace(foldedName(entry), entry);
            else if (!entry.is_symlink(ignored) && entry.is_directory(ignored) &&
                     !entry.path().filename().string().starts_with('.'))
                folders.push_back(entry);
        }
    }
    std::vector<Path> files;
    for (const Path& spelling : spellings) {
        for (auto [match, end] = listing.equal_range(foldedName(spelling)); match != end; ++match)
            files.push_back(match->second);
    }
    std::ranges::stable_sort(files, std::greater(),
                             [&](const Path& file) { return sharedTail(file, spellings.back()); });
    std::ranges::transform(files, files.begin(), realPath);
    return files;
}

Path Resources::locate(std::string_view reference) {
    const std::vector<Path> spellings = spellingsOf(reference);
    std::vector<Path> places = spelledPlaces(spellings);
    const bool liesOutside = !places.empty();
    // A path from the author's disk still names a file that was sent along.
    const Path& spelled = spellings.back();
    if (spelled.has_root_directory() || spelled.string().find(":/") == 1)
        std::ranges::copy(spelledPlaces({spelled.filename()}), std::back_inserter(places));
    for (const Path& place : places) {
        if (mayRead(place, false))
            return m_files.emplace_back(place);
    }
    m_unresolved.emplace_back(reference);
    if (liesOutside)
        fail(Code::OutsideRoot, tr("\"{}\" lies outside the model's folder, so it is not read. If you trust the model, "
                                   "add that folder with --search-path.",
                                   validUtf8(reference)));
    fail(Code::MissingFile, tr("The model needs \"{}\", which is not in its folder.", validUtf8(reference)));
}

bool Resources::fillImage(Image& image, const Path& file) {
    if (!mayRead(file, true))
        return false;
    const auto [cached, isNew] = m_imagesByFile.try_emplace(file);
    Image& content = cached->second;
    if (isNew) {
        try {
            content.encoded = readFile(file);
        } catch (const Failure&) {
            return false;
        }
        content.mimeType = imageType(content.encoded);
        if (!content.mimeType.empty())
            m_files.push_back(file);
    }
    if (content.mimeType.empty())
        return false;
    image.encoded = content.encoded;
    image.mimeType = content.mimeType;
    return true;
}

Image Resources::loadImage(std::string_view reference) {
    if (const auto known = m_imagesByReference.find(reference); known != m_imagesByReference.end())
        return known->second;
    const std::vector<Path> spellings = spellingsOf(reference);
    Image& image = m_imagesByReference[std::string(reference)];
    image.path = validUtf8(reference);
    image.name = validUtf8(spellings.front().stem().string());
    const auto fill = [&](const Path& file) { return fillImage(image, file); };

    const std::vector<Path> places = spelledPlaces(spellings);
    if (std::ranges::any_of(places, fill))
        return image;
    std::vector<Path> roots = m_roots;
    if (!roots.empty())
        roots.push_back(roots.front().parent_path());
    for (const Path& root : roots) {
        const std::vector<Path> files = namesakes(root, spellings);
        if (const auto file = std::ranges::find_if(files, fill); file != files.end()) {
            const std::string place = validUtf8(file->lexically_relative(roots.front()).string());
            report(
                m_diagnostics,
                {Code::RelocatedFile, tr("Texture \"{}\" was found as {}.", image.path, place), {}, 0, Severity::Info});
            return image;
        }
    }
    m_unresolved.emplace_back(reference);
    const std::string why = places.empty()                  ? tr("was not found")
                            : mayRead(places.front(), true) ? tr("cannot be read as an image")
                                                            : tr("lies too far outside the model's folder to be read");
    report(m_diagnostics, {Code::MissingTexture, tr("Texture \"{}\" {}.", image.path, why), {}, 0, Severity::Warning});
    return image;
}

} // namespace cgscene
